"""Prints the codec's answer, and how it runs."""

from inspect import isbuiltin

from frozenpb.codec.inner.leaf import number
from frozenpb.codec.outer import answer

ways = {"compiled" if isbuiltin(each) else "interpreted" for each in (answer, number)}
print(answer(False), *sorted(ways))
