"""Messages, builders, enums and what their fields do."""
