"""From tidy spans to the buffers of Arrow's columnar format, with no use of pyarrow."""
