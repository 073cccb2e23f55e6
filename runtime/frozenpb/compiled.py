"""How the codec runs."""

from typing import Final

from .codec import wire

COMPILED: Final[bool] = not str(wire.__file__).endswith(".py")
"""Whether the codec runs as compiled code. Interpreted, it is many times slower."""
