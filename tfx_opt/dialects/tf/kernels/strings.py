"""Formatting, joining and printing strings, and assertions."""

import math
import re

import numpy as np

from tfx_opt.ir.spelling import from_bytes, to_bytes
from tfx_opt.kernels.operands import AnyArray, Mask
from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array, check_scalars, check_size, widen
from tfx_opt.numerics.dtypes import Kind, element_type_of, kind_of
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require


def _spell_float(number: Array) -> str:
    """Six digits, or fifteen for a double, unless it takes all of them to give the same number back."""
    few, all_digits = (15, 17) if number.itemsize == 8 else (6, 9)
    short = f"{number.item():.{few}g}"
    return short if number.dtype.type(short) == number else f"{number.item():.{all_digits}g}"


def _spell_scalar(x: Array) -> str:
    kind = kind_of(x.dtype)
    if kind is Kind.STRING:
        return f'"{from_bytes(x.item())}"'
    if kind is Kind.COMPLEX:
        return f"({_spell_float(x.real)},{_spell_float(x.imag)})"
    return _spell_float(widen(x)) if kind is Kind.FLOAT else str(int(x))


def _summarize(x: Array, edge: int, depth: int = 0) -> str:
    """Nested brackets, with `edge` entries at either end of each axis, or all if it is negative."""
    if not x.ndim:
        return _spell_scalar(x)
    check_size(x.shape[:1])
    is_cut = 0 <= 2 * edge < len(x)
    shown = [*range(edge), *range(len(x) - edge, len(x))] if is_cut else range(len(x))
    parts = [_summarize(x[index, ...], edge, depth + 1) for index in shown]
    if is_cut:
        parts.insert(edge, "...")
    separator = " " if x.ndim == 1 else "\n" * (x.ndim - 1) + " " * (depth + 1)
    return f"[{separator.join(parts)}]"


@kernel("tf.StringFormat")
def format_string(
    values: list[AnyArray], *, template: str = "%s", placeholder: str = "%s", summarize: int = 3
) -> bytes:
    first, *pieces = template.split(placeholder)
    require(len(pieces) == len(values), f"has {len(pieces)} placeholders for {len(values)} operands")
    return to_bytes(first + "".join([_summarize(x, summarize) + piece for x, piece in zip(values, pieces)]))


@kernel("tf.StringJoin", takes=Kind.STRING)
def join(values: list[Array], *, separator: str = "") -> Array:
    require(len({x.shape for x in values if x.ndim}) <= 1, "needs scalars or operands of one shape")
    joint = to_bytes(separator)
    return np.frompyfunc(lambda *parts: joint.join(parts), len(values), 1)(*values)


@elementwise("tf.StringStrip", takes=Kind.STRING)
def strip(x: Array) -> Array:
    return np.asarray(np.frompyfunc(bytes.strip, 1, 1)(x), object)


@elementwise("tf.AsString")
def as_string(
    x: Array, *, precision: int = -1, scientific: bool = False, shortest: bool = False, width: int = -1, fill: str = ""
) -> Array:
    """As `printf` writes numbers, with `fill` as its flag."""
    kind = kind_of(x.dtype)
    require(kind in Kind.INEXACT or not (scientific or shortest or precision >= 0), "has a format that is for floats")
    require(not (scientific and shortest), "cannot be both scientific and shortest")
    require(fill in ("", " ", "+", "-", "0", "#"), f"cannot fill with '{fill}'")
    check_size([x.size, max(width, precision, 1)])
    if kind in Kind.STRING | Kind.COMPLEX:
        raise UnsupportedError(f"cannot format elements of type '{element_type_of(x.dtype)}'")
    letter = "d" if kind is Kind.INTEGER else "e" if scientific else "g" if shortest else "f"
    form = f"%{fill}{width if width > 0 else ''}{f'.{precision}' if precision >= 0 else ''}{letter}"
    if x.dtype.kind == "u" and fill in (" ", "+"):  # An unsigned number has no place for a sign.
        form = form.replace(fill, "")

    def spell(number: float) -> bytes:
        if kind is Kind.BOOL:
            return b"true" if number else b"false"
        if math.isfinite(number):
            return (form % number).encode()
        text = (form.replace("%0", "%") % math.copysign(math.inf, number)).encode()  # C pads these with spaces.
        return text.replace(b"inf", b"nan") if math.isnan(number) else text

    return np.array(list(map(spell, widen(x).ravel().tolist())), object).reshape(x.shape)


_INTEGER = re.compile(rb"\s*-?\d{1,20}\s*")
_DECIMAL = re.compile(rb"\s*-?(\d{1,20}(\.\d{0,20})?|\.\d{1,20})([eE][-+]?\d{1,3})?\s*")


@elementwise("tf.StringToNumber", takes=Kind.STRING)
def to_number(x: Array, *, result_dtype: np.dtype[np.generic]) -> Array:
    """Plain decimal notation only."""
    is_float = kind_of(result_dtype) is Kind.FLOAT
    texts = x.ravel().tolist()
    require(all(map((_DECIMAL if is_float else _INTEGER).fullmatch, texts)), "cannot read a string as a number")
    numbers = [float(text) if is_float else int(text) for text in texts]
    converted = np.array(numbers, object).astype(result_dtype)
    require(is_float or converted.tolist() == numbers, "reads a number that is out of range")
    return converted.reshape(x.shape)


@kernel("tf.PrintV2", takes=Kind.STRING)
def print_text(text: Array, *, end: str = "\n", state: RunState) -> None:
    """Whatever the op's `output_stream` names, the text goes to the run's state."""
    check_scalars(text)
    state.printed.append(from_bytes(text.item()) + end)


@kernel("tf.Print")
def print_and_forward(
    x: Array, values: list[AnyArray], *, message: str = "", summarize: int = 3, state: RunState
) -> Array:
    state.printed.append(message + "".join([_summarize(value, summarize) for value in values]) + "\n")
    return x


@kernel("tf.Assert", guards=True)
def check(condition: Mask, values: list[AnyArray], *, summarize: int = 3) -> None:
    check_scalars(condition)
    if not condition:
        raise KernelError(" ".join(["failed:", *[_summarize(x, summarize) for x in values]]))
