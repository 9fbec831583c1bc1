"""Affine maps and integer sets, simplified and spelled as MLIR does."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tfx_opt.ir.attributes import Attribute
from tfx_opt.ir.spelling import Speller

Expression: TypeAlias = "int | str | Binary"
"""A constant, a variable (`d0`, `s1`) or an operation."""


class Binary(NamedTuple):
    operator: str
    left: Expression
    right: Expression


def is_symbolic(expression: Expression) -> bool:
    """Whether it mentions no dimension."""
    if isinstance(expression, Binary):
        return is_symbolic(expression.left) and is_symbolic(expression.right)
    return isinstance(expression, int) or expression.startswith("s")


def add(left: Expression, right: Expression) -> Expression:
    if isinstance(left, int) and isinstance(right, int):
        return left + right
    if _belongs_on_the_right(left, right):
        return add(right, left)
    if right == 0:
        return left
    inner, constant = _split_constant(left, "+")
    if constant is not None and isinstance(right, int):
        return add(inner, constant + right)
    (left_term, left_factor), (right_term, right_factor) = (_split_constant(x, "*") for x in (left, right))
    if left_term == right_term:
        return multiply(left_term, (left_factor or 1) + (right_factor or 1))
    if constant is not None:
        return add(add(inner, right), constant)
    return Binary("+", left, right)


def multiply(left: Expression, right: Expression) -> Expression:
    if isinstance(left, int) and isinstance(right, int):
        return left * right
    if isinstance(left, int) or not is_symbolic(right):
        left, right = right, left
    if right in (0, 1):
        return left if right else 0
    inner, constant = _split_constant(left, "*")
    if constant is None:
        return Binary("*", left, right)
    if isinstance(right, int):
        return multiply(inner, constant * right)
    return multiply(multiply(inner, right), constant)


def divide(operator: str, left: Expression, right: Expression) -> Expression:
    """`floordiv`, `ceildiv` or `mod`."""
    if isinstance(right, int) and right > 0:
        if isinstance(left, int):
            return {"floordiv": left // right, "ceildiv": -(-left // right), "mod": left % right}[operator]
        inner, factor = _split_constant(left, "*")
        if (factor or 1) % right == 0:
            return 0 if operator == "mod" else multiply(inner, (factor or 1) // right)
    return Binary(operator, left, right)


def _belongs_on_the_right(left: Expression, right: Expression) -> bool:
    if isinstance(left, str) and isinstance(right, str) and left[0] == right[0]:
        return int(left[1:]) > int(right[1:])
    return isinstance(left, int) or (is_symbolic(left) and not is_symbolic(right))


def _split_constant(expression: Expression, operator: str) -> tuple[Expression, int | None]:
    if isinstance(expression, Binary) and expression.operator == operator and isinstance(expression.right, int):
        return expression.left, expression.right
    return expression, None


def _spell(expression: Expression, nested: bool = False) -> str:
    if not isinstance(expression, Binary):
        return str(expression)
    operator, left, right = expression
    term, factor = _split_constant(right, "*")
    if operator == "*" and right == -1:
        text = f"-{_spell(left, True)}"
    elif operator != "+":
        text = f"{_spell(left, True)} {operator} {_spell(right, True)}"
    elif factor == -1:
        text = f"{_spell(left)} - {_spell(term, isinstance(term, Binary) and term.operator == '+')}"
    elif factor is not None and factor < 0:
        text = f"{_spell(left)} - {_spell(term, True)} * {-factor}"
    elif isinstance(right, int) and right < 0:
        text = f"{_spell(left)} - {-right}"
    else:
        text = f"{_spell(left)} + {_spell(right)}"
    return f"({text})" if nested else text


def _spell_variables(dimensions: int, symbols: int) -> str:
    text = f"({', '.join(f'd{i}' for i in range(dimensions))})"
    return f"{text}[{', '.join(f's{i}' for i in range(symbols))}]" if symbols else text


class AffineMapAttr(Attribute):
    __slots__ = ("dimensions", "symbols", "results")
    alias_stem = "map"

    def __init__(self, dimensions: int, symbols: int, results: tuple[Expression, ...]) -> None:
        self.dimensions = dimensions
        self.symbols = symbols
        self.results = results

    @property
    def is_identity(self) -> bool:
        return self.results == tuple(f"d{i}" for i in range(self.dimensions))

    def spell(self, show: Speller) -> str:
        results = ", ".join(map(_spell, self.results))
        return f"affine_map<{_spell_variables(self.dimensions, self.symbols)} -> ({results})>"


class AffineSetAttr(Attribute):
    """Each constraint compares an expression with zero, by `>=` or `==`."""

    __slots__ = ("dimensions", "symbols", "constraints")
    alias_stem = "set"

    def __init__(self, dimensions: int, symbols: int, constraints: tuple[tuple[Expression, str], ...]) -> None:
        self.dimensions = dimensions
        self.symbols = symbols
        self.constraints = constraints

    def spell(self, show: Speller) -> str:
        constraints = ", ".join(f"{_spell(expression)} {relation} 0" for expression, relation in self.constraints)
        return f"affine_set<{_spell_variables(self.dimensions, self.symbols)} : ({constraints})>"
