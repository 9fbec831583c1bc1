"""A call of one op, the inputs for it, and running it on our kernels."""

import copy
from typing import NamedTuple

import ml_dtypes
import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.ir import Operation, Value
from tfx_opt.kernels.evaluation import evaluate
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import TensorList, Variable, type_of
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import Kind, element_type_of, finite_range, kind_of

BOOL, STRING, BF16, F16, F32, F64 = map(np.dtype, [bool, object, ml_dtypes.bfloat16, "f2", "f4", "f8"])
I8, I16, I32, I64, U8, U32, U64, C64, C128 = map(np.dtype, ["i1", "i2", "i4", "i8", "u1", "u4", "u8", "c8", "c16"])
FLOATS = [F32, F64, F16, BF16]
INTEGERS = [I32, I64, I8, I16, U8, U32, U64]
REALS = FLOATS + INTEGERS
NUMBERS = [*REALS, C64, C128]
SAMPLE = [F32, I64, BF16, BOOL, STRING]
"""Enough dtypes for an op that only moves elements."""


class Var(NamedTuple):
    """An operand that is a variable with this value."""

    value: np.ndarray


class Dims(NamedTuple):
    """An attribute that is a shape."""

    shape: tuple | None


class Case:
    """Operands are arrays, `Var`s, other cases, or `many` of those. Python numbers and lists mean int32."""

    def __init__(self, op, *operands, **attributes):
        self.op = op
        self.groups = [x if isinstance(x, Many) else _operand(x) for x in operands]
        self.operands = [x for group in self.groups for x in (group if isinstance(group, Many) else [group])]
        self.attributes = attributes
        self.defined_results = None
        self.steps = ()

    def then(self, op, *operands, **attributes):
        """This table, after one more op that takes it as its first operand and has no results."""
        changed = copy.copy(self)
        changed.steps = (*self.steps, Case(op, *operands, **attributes))
        return changed

    def defining(self, count):
        """TensorFlow leaves the results after the first `count` uninitialized."""
        self.defined_results = count
        return self

    def __repr__(self):
        attributes = [f"{name}={value}" for name, value in self.attributes.items()]
        return f"{self.op}({', '.join([*map(_describe, self.operands), *attributes])})" + "".join(
            f".{x}" for x in self.steps
        )


class Many(tuple):
    pass


def many(*operands):
    return Many(map(_operand, operands))


def _operand(x):
    if isinstance(x, Case | Var):
        return x
    array = np.asarray(x, None if isinstance(x, np.ndarray | np.generic) else I32).view()
    array.flags.writeable = False  # So a kernel that writes to its operand fails.
    return array


def _describe(x):
    if not isinstance(x, np.ndarray):
        return "Var" if isinstance(x, Var) else repr(x)
    return str(x.tolist()) if x.dtype == I32 and x.size <= 8 else f"{x.dtype}{list(x.shape)}"


class Inputs:
    def __init__(self):
        self.random = np.random.RandomState(0)  # Unlike `default_rng`, its stream never changes.

    def __call__(self, dtype, *shape):
        """Ordinary values."""
        kind = kind_of(dtype)
        numbers = self.random.standard_normal(shape)
        if kind is Kind.STRING:
            return np.array([b"s%d\0" % (9 * x) for x in np.ravel(numbers)], object).reshape(shape)
        if kind is Kind.COMPLEX:
            numbers = numbers + 1j * self.random.standard_normal(shape)
        elif kind is Kind.INTEGER:
            numbers = self.random.randint(0 if dtype.kind == "u" else -9, 10, shape)
        return np.array(numbers > 0 if kind is Kind.BOOL else numbers).astype(dtype)

    def positive(self, dtype, *shape):
        return np.array(np.abs(self(dtype, *shape)) + 1).astype(dtype)

    def indices(self, size, *shape):
        return np.array(self.random.randint(0, size, shape), I32)

    def extremes(self, dtype):
        kind = kind_of(dtype)
        if kind is Kind.FLOAT:
            return np.array(
                [np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, 0.5, 1.5, -2.5, 7, 100, *finite_range(dtype)], dtype
            )
        if kind is Kind.INTEGER:
            low, high = finite_range(dtype)
            return np.array([low, high, 0, 1, 2, 7, 70, *([-1, -2, -7] if low else [])], dtype)
        return self(dtype, 5)


def attribute_of(value):
    if isinstance(value, list):
        return list(map(attribute_of, value))
    if isinstance(value, np.dtype):
        return element_type_of(value)
    if isinstance(value, np.ndarray):
        return to_constant(value)
    return ShapeAttr(value.shape) if isinstance(value, Dims) else value


def run_case(case, result_types_of, prepare=lambda array: array):
    """The results of our kernel, and then the values of the case's variables."""

    def value_of(operand):
        if isinstance(operand, Case):
            return run_case(operand, result_types_of, prepare)[0]
        return Variable(prepare(_operand(operand.value))) if isinstance(operand, Var) else prepare(operand)

    values = [value_of(operand) for operand in case.operands]
    results = _evaluate(case, values, result_types_of(case))[: case.defined_results]
    for step in case.steps:
        _evaluate(step, [results[0], *map(value_of, step.operands)], [])
    return results + [value.value for value, operand in zip(values, case.operands) if isinstance(operand, Var)]


def _evaluate(case, values, result_types):
    attributes = {name: attribute_of(value) for name, value in case.attributes.items()}
    operands = [Value(type_of(value), None, 0) for value in values]
    return evaluate(Operation.create(f"tf.{case.op}", operands, result_types, attributes), values, RunState())


def flatten(results):
    """Arrays only: a tensor list becomes its length and its items, with those never set as zeros."""
    arrays = []
    for result in results:
        if isinstance(result, TensorList):
            items = [np.zeros(result.element_shape, result.dtype) if x is None else x for x in result.items]
            arrays += [np.array(len(items), I32), *items]
        else:
            arrays.append(result)
    return arrays


def tolerance(dtype):
    """Relative to the largest value."""
    return {F16: 4e-3, BF16: 3e-2, F32: 1e-5, C64: 1e-5, F64: 1e-12, C128: 1e-12}.get(dtype, 0)
