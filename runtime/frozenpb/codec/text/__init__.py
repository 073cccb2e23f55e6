"""The text format, straight from wire bytes and to them."""
