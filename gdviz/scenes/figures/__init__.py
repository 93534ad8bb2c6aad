"""The scenes that the lessons add to those of plot, animate and explore."""
