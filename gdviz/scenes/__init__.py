"""What to show, as arrays: marks, panels and the figures of the lessons."""
