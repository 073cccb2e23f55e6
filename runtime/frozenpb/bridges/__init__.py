"""Ways into the rest of Python. Each module is loaded only when it is used."""
