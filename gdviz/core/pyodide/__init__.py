"""What gdviz needs where Python runs inside a browser."""
