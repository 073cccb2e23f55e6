"""The text format and JSON."""
