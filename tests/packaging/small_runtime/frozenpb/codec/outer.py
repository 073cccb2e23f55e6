from ..errors import Refused
from .inner.leaf import number


def answer(refuse: bool) -> int:
    if refuse:
        raise Refused
    return number() + 1
