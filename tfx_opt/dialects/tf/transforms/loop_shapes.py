"""Shape inference that also finds which shapes a loop keeps.

It assumes that each variable keeps its first shape, infers a copy of the module, and weakens the assumptions that
the bodies contradict. Once none is contradicted, they all hold by induction, and the copy takes the module's place.
"""

from __future__ import annotations

from tfx_opt.analysis.calls import branches_of
from tfx_opt.dialects.tf.shapes.refinement import meet
from tfx_opt.dialects.tf.transforms.shape_inference import ModuleInference
from tfx_opt.dialects.tf.transforms.shape_inference.loop_types import ON_TRIAL
from tfx_opt.ir import UNIT, Builder, DiagnosticError, Operation, SymbolTables, TensorType, Type
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.operation import erase_all
from tfx_opt.ir.types import common_shape

_MAY_CHANGE_SHAPES = "shape_invariant"
_ASSUMPTION = "tf._AssumedShape"
"""No op of TensorFlow's, so inference does not see through it."""
_MOST_SWEEPS = 100
_MOST_TRIALS = 16

_Assumptions = dict[int, list[Type]]
"""The types of the variables, by their loop's position in `_open_loops`."""


def infer_with_loops(module: Operation) -> None:
    """Any op that the caller holds may be replaced by a copy."""
    ModuleInference(module, _MOST_SWEEPS).run()
    narrow_loops(module)


def narrow_loops(module: Operation) -> None:
    symbols, loops = SymbolTables(), _open_loops(module)
    known = [list(branches_of(loop, symbols)[1].type.inputs) for loop in loops]
    variables = [pair for loop, types in zip(loops, known) for pair in zip(types, loop.operand_types)]
    if all(meet(inside, first).shape == inside.shape for inside, first in variables):
        return
    assumptions: _Assumptions = {}
    for _ in range(_MOST_TRIALS):
        trial = module.clone()
        try:
            with handling_diagnostics(lambda diagnostic: None):
                holds = _try(trial, assumptions, known)
        except DiagnosticError:
            return
        if holds:
            erase_all(module.body.ops)
            for op in trial.body.ops:
                module.body.append(op)
            return


def _open_loops(module: Operation) -> list[Operation]:
    return [loop for loop in module.walk("tf.While") if loop.get_flag(_MAY_CHANGE_SHAPES)]


def _try(module: Operation, assumptions: _Assumptions, known: list[list[Type]]) -> bool:
    """Infer under the assumptions, and return whether they hold. If not, they are weakened."""
    loops = _open_loops(module)
    for position, loop in enumerate(loops):
        loop.remove_attr(_MAY_CHANGE_SHAPES)
        loop.set_attr(ON_TRIAL, UNIT)
        for index, type in enumerate(assumptions.get(position, ())):
            loop.set_operand(index, Builder.before(loop)(_ASSUMPTION, loop.operands[index], type=type))
    ModuleInference(module, _MOST_SWEEPS).run()
    holds, symbols = True, SymbolTables()
    for position, loop in enumerate(loops):
        assumed = loop.operand_types
        for value in loop.operands:
            if assumption := value.defined_by(_ASSUMPTION):
                assumption.replace_with(assumption.operands)
        loop.remove_attr(ON_TRIAL)
        loop.set_attr(_MAY_CHANGE_SHAPES, UNIT)
        following = branches_of(loop, symbols)[1].type.results
        assumptions[position] = list(map(_weakened, known[position], assumed, loop.operand_types, following))
        holds = holds and assumptions[position] == assumed
    return holds


def _weakened(known: Type, assumed: Type, first: Type, following: Type) -> Type:
    """What a handle holds may change too, so of that only what is `known` stays."""
    return meet(known, TensorType(common_shape([assumed.shape, first.shape, following.shape]), known.element))
