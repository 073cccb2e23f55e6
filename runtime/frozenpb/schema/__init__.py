"""Linked descriptors, and the private schema that upb parses with."""
