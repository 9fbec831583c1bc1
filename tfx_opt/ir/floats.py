"""Binary floating-point formats: exact conversion to and from bits, and MLIR's decimal spelling."""

from __future__ import annotations

import math
import struct
from typing import Literal

# How a format spends its top exponent: IEEE's way, on one all-ones NaN, not at all (NaN takes the
# place of -0), or not at all and with no NaN.
Specials = Literal["ieee", "nan", "unsigned-zero", "finite"]


class FloatFormat:
    def __init__(
        self,
        exponent_bits: int,
        fraction_bits: int,
        specials: Specials = "ieee",
        *,
        bias: int | None = None,
        struct_code: str = "",
        stores_leading_one: bool = False,
        signed: bool = True,
    ) -> None:
        self.fraction_bits = fraction_bits
        self.specials = specials
        self.struct_code = struct_code
        self.signed = signed
        self.bias = (1 << (exponent_bits - 1)) - (specials != "unsigned-zero") if bias is None else bias
        self._stores_leading_one = stores_leading_one
        self._exponent_shift = fraction_bits + stores_leading_one
        self._top_exponent = (1 << exponent_bits) - 1
        self._sign_bit = 1 << (exponent_bits + self._exponent_shift)
        self.width = exponent_bits + self._exponent_shift + signed

    def encode(self, value: float) -> int:
        """The bits of the nearest representable value, ties to even."""
        if math.isnan(value):
            return self._nan()
        sign = self._sign_bit if self.signed and math.copysign(1, value) < 0 else 0
        magnitude = self._overflow() if math.isinf(value) else self._round(*abs(value).as_integer_ratio())
        return magnitude if not magnitude and self.specials == "unsigned-zero" else sign | magnitude

    def decode(self, bits: int) -> float:
        if self.struct_code:
            return float(struct.unpack(f"<{self.struct_code}", bits.to_bytes(self.width // 8, "little"))[0])
        sign = -1.0 if bits & self._sign_bit else 1.0
        if parts := self._split(bits):
            significand, exponent = parts
            try:
                return sign * math.ldexp(significand, exponent)
            except OverflowError:
                return sign * math.inf
        is_infinite = self.specials == "ieee" and not bits & ((1 << self.fraction_bits) - 1)
        return sign * math.inf if is_infinite else math.nan

    @property
    def positive_range(self) -> tuple[float, float]:
        """The least and the greatest finite value above zero."""
        top = self._sign_bit - 1 if self.specials in ("unsigned-zero", "finite") else self._overflow() - 1
        return self.decode(int(bool(self.fraction_bits))), self.decode(top)

    def spell(self, bits: int) -> str:
        """Six digits if they read back exactly, else all of them, else the bits in hex."""
        if parts := self._split(bits):
            sign = "-" if bits & self._sign_bit else ""
            if not parts[0]:
                return f"{sign}0.000000e+00"
            digits, exponent = _decimal_digits(*parts, precision=6)
            scale: int = 10 ** abs(exponent)
            ratio = (int(digits), scale) if exponent < 0 else (int(digits) * scale, 1)
            if self._round(*ratio) == bits & ~self._sign_bit:
                return f"{sign}{digits[0]}.{digits[1:]:0<6}e{exponent + len(digits) - 1:+03d}"
            precision = 2 + (self.fraction_bits + 1) * 59 // 196
            if text := _with_decimal_point(*_decimal_digits(*parts, precision=precision), precision):
                return sign + text
        return f"0x{bits:X}"

    def _split(self, bits: int) -> tuple[int, int] | None:
        """The magnitude as significand * 2**exponent, or None if it is not finite."""
        exponent = (bits >> self._exponent_shift) & self._top_exponent
        fraction = bits & ((1 << self.fraction_bits) - 1)
        if (
            (self.specials == "ieee" and exponent == self._top_exponent)
            or (self.specials == "nan" and bits & ~self._sign_bit == self._nan())
            or (self.specials == "unsigned-zero" and bits == self._sign_bit)
        ):
            return None
        if exponent == 0 and self.fraction_bits:
            return fraction, 1 - self.bias - self.fraction_bits
        return fraction | 1 << self.fraction_bits, exponent - self.bias - self.fraction_bits

    def _round(self, numerator: int, denominator: int) -> int:
        if not numerator:
            return 0
        power = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-power, 0) < denominator << max(power, 0):
            power -= 1
        power = max(power, bool(self.fraction_bits) - self.bias)
        shift = self.fraction_bits - power
        denominator <<= max(-shift, 0)
        significand, remainder = divmod(numerator << max(shift, 0), denominator)
        significand += 2 * remainder + (significand & 1) > denominator
        # Adding the significand lets its leading one, or a carry, raise the exponent field.
        bits = max(((power + self.bias - 1) << self.fraction_bits) + significand, 0)
        if self._stores_leading_one:
            exponent, fraction = divmod(bits, 1 << self.fraction_bits)
            bits = exponent << self._exponent_shift | bool(exponent) << self.fraction_bits | fraction
        return self._overflow() if bits >= self._sign_bit or not self._split(bits) else bits

    def _overflow(self) -> int:
        if self.specials != "ieee":
            return self._nan()
        return self._top_exponent << self._exponent_shift | self._stores_leading_one << self.fraction_bits

    def _nan(self) -> int:
        if self.specials == "ieee":
            return self._overflow() | 1 << (self.fraction_bits - 1)
        return self._sign_bit if self.specials == "unsigned-zero" else self._sign_bit - 1


def _decimal_digits(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """significand * 2**exponent as digits * 10**e. Like LLVM, it truncates before it rounds."""
    zeros = (significand & -significand).bit_length() - 1
    significand >>= zeros
    exponent += zeros
    if exponent >= 0:
        significand, exponent = significand << exponent, 0
    else:
        significand *= 5**-exponent
    spare_digits = (significand.bit_length() - (precision * 196 + 58) // 59) * 59 // 196
    if spare_digits > 0:
        significand //= 10**spare_digits
        exponent += spare_digits
    digits = str(significand)
    if len(digits) > precision:
        exponent += len(digits) - precision
        digits = str(int(digits[:precision]) + (digits[precision] >= "5"))
    stripped = digits.rstrip("0")
    return stripped, exponent + len(digits) - len(stripped)


def _with_decimal_point(digits: str, exponent: int, precision: int) -> str | None:
    """LLVM's default notation, or None where that would look like an integer."""
    leading = exponent + len(digits) - 1
    if exponent > 3 or leading >= precision or leading < -3:
        return f"{digits[0]}.{digits[1:] or 0}E{leading:+d}"
    if exponent >= 0:
        return None
    if leading >= 0:
        return f"{digits[:exponent]}.{digits[exponent:]}"
    return f"0.{'0' * (-leading - 1)}{digits}"


FLOAT_FORMATS = {
    "f16": FloatFormat(5, 10, struct_code="e"),
    "f32": FloatFormat(8, 23, struct_code="f"),
    "f64": FloatFormat(11, 52, struct_code="d"),
    "bf16": FloatFormat(8, 7),
    "tf32": FloatFormat(8, 10),
    "f80": FloatFormat(15, 63, stores_leading_one=True),
    "f128": FloatFormat(15, 112),
    "f8E5M2": FloatFormat(5, 2),
    "f8E4M3": FloatFormat(4, 3),
    "f8E3M4": FloatFormat(3, 4),
    "f8E4M3FN": FloatFormat(4, 3, "nan"),
    "f8E8M0FNU": FloatFormat(8, 0, "nan", signed=False),
    "f8E5M2FNUZ": FloatFormat(5, 2, "unsigned-zero"),
    "f8E4M3FNUZ": FloatFormat(4, 3, "unsigned-zero"),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, "unsigned-zero", bias=11),
    "f6E2M3FN": FloatFormat(2, 3, "finite"),
    "f6E3M2FN": FloatFormat(3, 2, "finite"),
    "f4E2M1FN": FloatFormat(2, 1, "finite"),
}
