"""A model of one tfl op, as text. Its constants are seeded by its name."""

import zlib
from collections import Counter
from typing import NamedTuple

import numpy as np

CASES = {}
"""The text of each, by its name."""
_counts = Counter()
_DTYPES = {
    "f32": "f4",
    "f16": "f2",
    "i4": "i1",
    "i8": "i1",
    "ui8": "u1",
    "i16": "i2",
    "i32": "i4",
    "i64": "i8",
    "i1": "?",
}


class Element(NamedTuple):
    stored: str
    quantized: str | None = None

    def __str__(self):
        return self.quantized or self.stored


F32, F16, I8, I32, I64, BOOL = map(Element, ["f32", "f16", "i8", "i32", "i64", "i1"])


def quantized(scale, zero_point=0, stored="i8"):
    return Element(
        stored, f"!quant.uniform<{stored.replace('ui', 'u')}:f32, {float(np.float32(scale)):.17e}:{zero_point}>"
    )


def per_axis(axis, scales, stored="i8"):
    listed = ",".join(f"{float(np.float32(scale)):.17e}" for scale in scales)
    return Element(stored, f"!quant.uniform<{stored}:f32:{axis}, {{{listed}}}>")


class Tensor(NamedTuple):
    shape: tuple
    element: Element
    values: object = None
    """A constant's elements, or a function of a random state and a shape that gives them. None for an argument."""

    def type(self, element=None):
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{element or self.element}>"


class Raw(NamedTuple):
    """An attribute as it is spelled."""

    text: str


class Made(NamedTuple):
    """An operand that other ops make. `lines` end by defining `%it`."""

    lines: str
    type: str


def arg(*shape, of=F32):
    return Tensor(shape, of)


def const(values, of=I32):
    return Tensor(np.shape(values), of, values)


def weights(*shape, of=F32):
    if of.stored[0] == "f":
        return Tensor(shape, of, lambda random, shape: random.uniform(-0.8, 0.8, shape))
    lowest, highest = {"i4": (-7, 8), "i8": (-127, 128), "ui8": (0, 256)}.get(of.stored, (-3000, 3000))
    return Tensor(shape, of, lambda random, shape: random.randint(lowest, highest, shape))


def zeros(*shape):
    return const(np.zeros(shape), F32)


def _attribute(value):
    match value:
        case Raw():
            return value.text
        case bool():
            return str(value).lower()
        case int():
            return f"{value} : i32"
        case float():
            return f"{value:e} : f32"
    return f'"{value}"'


def _constant(tensor, random):
    values = tensor.values(random, tensor.shape) if callable(tensor.values) else tensor.values
    array = np.asarray(values).astype(_DTYPES[tensor.element.stored])
    literal = str(array.tolist()).lower() if tensor.element.stored in ("i1", "i4") else f'"0x{array.tobytes().hex()}"'
    value = f"value = dense<{literal}> : {tensor.type(tensor.element.stored)}"
    if tensor.element.quantized:
        return f'"tfl.pseudo_qconst"() {{qtype = {tensor.type()}, {value}}} : () -> {tensor.type()}'
    return f'"tfl.pseudo_const"() {{{value}}} : () -> {tensor.type()}'


def case(op, *operands, to=None, act=None, **attributes):
    """`to` is the element type of each result, and by default that of the first argument. None is a missing operand."""
    _counts[op] += 1
    name = f"{op}-{_counts[op]}"
    random = np.random.RandomState(zlib.crc32(name.encode()))
    arguments, lines, types = [], [], []
    for index, operand in enumerate(operands):
        if operand is None:
            lines.append(f'%v{index} = "tfl.no_value"() {{value}} : () -> none')
        elif isinstance(operand, Made):
            lines.append(operand.lines.replace("%it", f"%v{index}"))
        elif operand.values is None:
            arguments.append(f"%v{index}: {operand.type()}")
            to = to or operand.element
        else:
            lines.append(f"%v{index} = {_constant(operand, random)}")
        types.append("none" if operand is None else operand.type if isinstance(operand, Made) else operand.type())
    results = [
        each.type() if isinstance(each, Tensor) else f"tensor<*x{each}>" for each in (to if type(to) is list else [to])
    ]
    attributes |= {"fused_activation_function": act} if act else {}
    spelled = ", ".join(f"{key} = {_attribute(value)}" for key, value in attributes.items())
    used, returned = ", ".join(f"%v{at}" for at in range(len(operands))), ", ".join(results)
    names = ", ".join(f"%r{at}" for at in range(len(results)))
    region = " ({})" if op == "lstm" else ""
    lines.append(f'{names} = "tfl.{op}"({used}){region} {{{spelled}}} : ({", ".join(types)}) -> ({returned})')
    lines.append(f"return {names} : {returned}")
    CASES[name] = f"func.func @main({', '.join(arguments)}) -> ({returned}) {{\n  " + "\n  ".join(lines) + "\n}\n"
