"""Globals at run time: each is a named variable, which a caller may set and which the check compares."""

from __future__ import annotations

from tfx_opt.dialects.ml_program import ACCESSES, LOAD, LOAD_CONST, STORE, Global, global_of
from tfx_opt.interpreter.extension import CONVENTIONS, Convention
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.ir import DenseElementsAttr, ElementsAttr, FloatAttr, IntegerAttr, Operation, SymbolTables, TensorType
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array


@kernel(LOAD, LOAD_CONST)
def load(*, node: Operation, state: RunState) -> RunValue:
    return state.variables[global_of(node, SymbolTables())].read()


@kernel(STORE, keeps_splats=True)
def store(value: Array, *, node: Operation, state: RunState) -> None:
    state.variables[global_of(node, SymbolTables())].value = value


class _Globals(Convention):
    def describe(self, inputs: Inputs) -> None:
        for op in inputs.ops:
            if op.name in ACCESSES:
                each = global_of(op, inputs.symbols)
                names = (each.former_name, each.symbol) if each.former_name else (each.symbol,)
                inputs.variables[each] = Input(names, each.type, each, is_variable=True, stored=_initial(each))


def _initial(declared: Global) -> ElementsAttr | None:
    value = declared.attributes.get("value")
    if isinstance(value, IntegerAttr | FloatAttr):
        return DenseElementsAttr.of(TensorType((), value.type), [value.value])
    return value if isinstance(value, ElementsAttr) else None


CONVENTIONS("ml_program")(_Globals())
