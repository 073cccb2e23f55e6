"""The wire format: scalars, streams, and the door to upb."""
