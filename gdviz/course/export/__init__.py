"""Notebooks as a static site that needs neither Python nor a network."""

from gdviz.course.export.site import export_site

__all__ = ["export_site"]
