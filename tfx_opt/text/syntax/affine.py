"""Reads affine maps and integer sets."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import Attribute, affine
from tfx_opt.ir.affine import AffineMapAttr, AffineSetAttr, Expression
from tfx_opt.text.reader import Reader

MAX_EXPRESSION_TEXT = 4000  # Each term deepens the tree, which every later one walks.


def variables(reader: Reader, dimensions: Sequence[str] | None, symbols: Sequence[str] | None) -> tuple[int, int]:
    dimensions, symbols = dimensions or (), symbols or ()
    reader.affine_variables = {name: f"d{index}" for index, name in enumerate(dimensions)}
    reader.affine_variables |= {name: f"s{index}" for index, name in enumerate(symbols)}
    if len(reader.affine_variables) != len(dimensions) + len(symbols):
        raise reader.error("redefinition of identifier")
    return len(dimensions), len(symbols)


def variable(reader: Reader, name: str) -> Expression:
    if name not in reader.affine_variables:
        raise reader.error(f"use of undeclared identifier '{name}'")
    return reader.affine_variables[name]


def constant(reader: Reader, token: str) -> Expression:
    return int(token)


def negate(reader: Reader, operand: Expression) -> Expression:
    return affine.multiply(operand, -1)


def _require_short(reader: Reader) -> None:
    if reader.end - reader.start > MAX_EXPRESSION_TEXT:
        raise reader.error(f"an affine expression cannot be longer than {MAX_EXPRESSION_TEXT} characters")


def add(reader: Reader, left: Expression, right: Expression) -> Expression:
    _require_short(reader)
    return affine.add(left, right)


def subtract(reader: Reader, left: Expression, right: Expression) -> Expression:
    return add(reader, left, affine.multiply(right, -1))


def multiply(reader: Reader, left: Expression, right: Expression) -> Expression:
    _require_short(reader)
    if not affine.is_symbolic(left) and not affine.is_symbolic(right):
        raise reader.error(
            "non-affine expression: at least one of the multiply operands has to be a constant or symbolic"
        )
    return affine.multiply(left, right)


def divide(reader: Reader, left: Expression, operator: str, right: Expression) -> Expression:
    _require_short(reader)
    if not affine.is_symbolic(right):
        raise reader.error(f"non-affine expression: right operand of {operator} has to be a constant or symbolic")
    return affine.divide(operator, left, right)


def constraint(reader: Reader, left: Expression, relation: str, right: Expression) -> tuple[Expression, str]:
    if relation == "<=":
        return subtract(reader, right, left), ">="
    return subtract(reader, left, right), relation


def map_attribute(reader: Reader, counts: tuple[int, int], *results: Expression) -> Attribute:
    return AffineMapAttr(*counts, results)


def set_attribute(reader: Reader, counts: tuple[int, int], *constraints: tuple[Expression, str]) -> Attribute:
    return AffineSetAttr(*counts, constraints or ((0, "=="),))
