"""Java's messages, builders, enums, extensions and unknown fields, over the codec."""
