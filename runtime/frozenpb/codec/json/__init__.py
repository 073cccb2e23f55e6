"""JSON, straight from wire bytes and to them."""
