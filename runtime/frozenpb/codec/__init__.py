"""The engine: typed Python that mypyc compiles, and that also runs as it is.

It knows tables and bytes, and nothing of descriptors. docs/architecture.md describes
the states of a message, and the rules that keep both ways of running it alike.
"""
