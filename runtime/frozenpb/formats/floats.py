"""Floating-point numbers as Java 19 and later print them."""

from __future__ import annotations

import math

from ..wire.scalars import narrow


def double_text(value: float) -> str:
    if 1e-3 <= abs(value) < 1e7 or value == 0:
        return repr(value)
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "-" * (value < 0) + "Infinity"
    digits = repr(abs(value)).partition("e")[0].replace(".", "").strip("0")
    # Java prints at least two digits, and makes the second one the closest.
    if len(digits) == 1:
        return _scientific(f"{value:.1e}")
    exponent = f"{value:.17e}".partition("e")[2]
    return _scientific(f"{'-' * (value < 0)}{digits[0]}.{digits[1:]}e{exponent}")


def float_text(value: float) -> str:
    """Print the fewest digits that name the same 32-bit float."""
    if value == 0 or not math.isfinite(value):
        return double_text(value)
    # Below the normal range, six digits are no longer all significant.
    for digits in range(6 if abs(value) > 1.2e-38 else 2, 9):
        if narrow(short := float(f"{value:.{digits}g}")) == value:
            return double_text(short)
    return double_text(float(f"{value:.9g}"))


def _scientific(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}E{int(exponent)}"
