"""A JupyterLite beside the exported pages: the same notebooks, run by the browser's own Python."""
