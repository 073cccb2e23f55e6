"""Helpers for the well-known types, as in protobuf-java-util."""
