"""Tensors that take Python's operators, so that a function is lowered by writing its formula."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfx_opt.dialects.hlo.rules.building import convert, full_like, hlo, is_complex, require
from tfx_opt.dialects.hlo.rules.building.conversion import retyped
from tfx_opt.dialects.hlo.rules.building.operands import widened
from tfx_opt.dialects.hlo.rules.building.operators import Operators, binary_operator, unary_operator
from tfx_opt.dialects.hlo.rules.chlo.conversion import lowers_chlo
from tfx_opt.ir import F64, Type, Value
from tfx_opt.ir.elements import scalar_type


class Term(Operators):
    """All the terms of a formula have one shape, and share their constants."""

    def __init__(self, value: Value, model: Value, constants: dict[tuple[complex, Type], Value]) -> None:
        self.value = value
        self._model = model
        self._constants = constants

    def beside(self, value: Value) -> Term:
        return Term(value, self._model, self._constants)

    def like(self, number: Term | complex) -> Term:
        """A number as a tensor of this one's type."""
        if isinstance(number, Term):
            return number
        if (key := (number, self.value.type.element)) not in self._constants:
            self._constants[key] = full_like(self._model, *key)
        return self.beside(self._constants[key])

    @property
    def is_double(self) -> bool:
        return scalar_type(self.value.type.element) is F64

    def apply(self, name: str) -> Term:
        return self.beside(hlo[name](self.value))

    def combine(self, name: str, other: Term | complex, is_reflected: bool, **attributes: Any) -> Term:
        operands = [self.value, self.like(other).value]
        return self.beside(hlo[name](*(operands[::-1] if is_reflected else operands), **attributes))

    __rmul__ = binary_operator("multiply")  # A constant factor goes on the right, as in the canonical form.


def _binary(name: str) -> Callable[[Term, Term | float], Term]:
    return binary_operator(name)


def _unary(name: str) -> Callable[[Term], Term]:
    return unary_operator(name)


atan2, maximum, minimum, make_complex = map(_binary, ("atan2", "maximum", "minimum", "complex"))
exp, expm1, log, log1p = map(_unary, ("exponential", "exponential_minus_one", "log", "log_plus_one"))
sqrt, sin, cos, sign, floor = map(_unary, ("sqrt", "sine", "cosine", "sign", "floor"))
nearest, real, imag = map(_unary, ("round_nearest_even", "real", "imag"))


def where(flags: Term, on_true: Term | float, on_false: Term | float) -> Term:
    model = on_true if isinstance(on_true, Term) else on_false
    assert isinstance(model, Term)
    return model.beside(hlo.select(flags.value, model.like(on_true).value, model.like(on_false).value))


def horner(x: Term, coefficients: Sequence[float]) -> Term:
    """The polynomial, whose constant coefficient comes first."""
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


Formula = Callable[..., Term]


def formula(name: str, of_complex: Formula | None = None) -> Callable[[Formula], Formula]:
    """Lower the op by a formula for real numbers, and maybe one for complex ones. Narrow floats are taken as `f32`."""

    def declare(of_real: Formula) -> Formula:
        def rule(*operands: Value, result_types: Sequence[Type]) -> Value:
            require(of_complex or not is_complex(operands[0]), "it is defined only for real numbers")
            compute = of_complex if of_complex and is_complex(operands[0]) else of_real
            first, constants = operands[0], dict[tuple[complex, Type], Value]()
            terms = [Term(widened(retyped(x, first.type)), first, constants) for x in operands]
            return convert(compute(*terms).value, result_types[0].element)

        rule.__name__ = name
        lowers_chlo(name)(rule)
        return of_real

    return declare
