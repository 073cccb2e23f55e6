"""The rules that make identifiers, whatever they name."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import TypeVar

K = TypeVar("K", bound=Hashable)

JAVA_KEYWORDS = frozenset(
    """abstract assert boolean break byte case catch char class const continue default
    do double else enum extends false final finally float for goto if implements import
    instanceof int interface long native new null package private protected public
    return short static strictfp super switch synchronized this throw throws transient
    true try void volatile while""".split()
)


def camel_case(name: str) -> str:
    """Java's rule: raise the letter after anything that is not a letter."""
    words = re.findall(r"[A-Za-z]+|[0-9]+", name)
    return "".join(word[0].upper() + word[1:] for word in words)


def lower_camel_case(name: str) -> str:
    camel = camel_case(name)
    return camel if name.startswith("_") else camel[:1].lower() + camel[1:]


def constant_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).upper().strip("_")


def legal(name: str) -> str:
    """Change a name only if Python cannot have it as the attribute of a class."""
    if name.startswith("__"):
        return f"x{name}"
    if not name.isidentifier():
        return legal(f"_{name}")
    return f"{name}_" if keyword.iskeyword(name) else name


def path_part(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    text = "".join(char if f"_{char}".isidentifier() else "_" for char in text)
    if not text.isidentifier():
        return f"_{text}"
    return f"{text}_" if keyword.iskeyword(text) else text


def numbered_if_shared(wanted: Mapping[K, tuple[str, int]]) -> dict[K, str]:
    """Give each claimant of a shared name its number, as protoc does."""
    demand = Counter(name for name, _ in wanted.values())
    return {
        key: f"{name}{number}" if demand[name] > 1 else name
        for key, (name, number) in wanted.items()
    }


class Namespace:
    """The names of one scope. Earlier claims win; the others gain underscores."""

    def __init__(self, reserved: frozenset[str] | set[str] = frozenset()) -> None:
        self.taken = set(reserved)

    def legal(self, name: str) -> str:
        return legal(name)

    def claim(self, name: str) -> str:
        name = self.legal(name)
        while name in self.taken:
            name = self.legal(f"{name}_")
        self.taken.add(name)
        return name

    def claim_all(self, wanted: Mapping[K, str]) -> dict[K, str]:
        """Claim together, so that a name that needs no change never loses it."""

        def rank(key: K) -> tuple[bool, str, str]:
            name = wanted[key]
            return name in self.taken or self.legal(name) != name, name, str(key)

        claimed = {key: self.claim(wanted[key]) for key in sorted(wanted, key=rank)}
        return {key: claimed[key] for key in wanted}
