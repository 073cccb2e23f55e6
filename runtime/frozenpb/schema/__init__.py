"""Linked descriptors, and the codec's table for each."""
