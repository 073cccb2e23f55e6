"""Reading and writing the wire format a value at a time, on buffers and file objects."""
