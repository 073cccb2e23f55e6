"""The engine: typed Python that mypyc compiles, and that also runs as it is.

It knows tables and bytes, and nothing of descriptors. docs/architecture.md describes
the states of a message, and the rules that keep both ways of running it alike.

mypyc makes a Python object of a number that is unpacked into `_`, or that stands beside
a plain literal in a conditional expression. Hence `_stop`, and `i64(0) if ... else n`.
"""
