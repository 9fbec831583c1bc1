from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.hlo.rules.legalizer import why_not_legal
from tfx_opt.dialects.tf.analysis.obstacles import Obstacle, or_define, place_of, refusal
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.ir import Attribute, Operation
from tfx_opt.ir.elements import is_numeric
from tfx_opt.pipeline import module_pass

_PORTABLE = ("builtin", "func", "stablehlo")
_REMEDY = "compute it outside the model, and cut it off with --new-input or --new-output"
_PASSING_ON = ("tf.Const", "tf.Identity", "tf.Yield", "tensor.cast")
_NEED_EXACT_TYPES = ("stablehlo.composite", "stablehlo.optimization_barrier", "stablehlo.return", "stablehlo.tuple")


@module_pass("hlo-finish-program")
def finish_program(module: Module, *, static: bool = False) -> None:
    """Require that only `stablehlo` and `func` remain, and drop the attributes that only TensorFlow reads.

    One error lists every other op, with its node and the reason that it was not lowered. With `static`, it also lists
    each op from which a size comes that is known only as the program runs. An op whose operands have fixed
    sizes states those of its results, since StableHLO's own passes may fold it before they have inferred them.
    """
    _state_known_sizes(module)
    left = [op for op in module.walk() if op.spec.dialect not in _PORTABLE]
    culprits = [op for op in left if op.name not in _PASSING_ON] or left
    obstacles = [
        Obstacle(*place_of(op), f"cannot be lowered: {_reason(op)}", or_define(op, _REMEDY)) for op in culprits
    ]
    if obstacles := obstacles or list(_unfit_values(module, static)):
        raise refusal(module, obstacles)
    _warn_of_sizes(module)
    for op in module.walk():
        if op is module or isinstance(op, Func):
            op.set_attrs({name: value for name, value in op.attributes.items() if _is_kept(name)})
        if isinstance(op, Func):
            op.set_argument_attrs([_without_private(each) for each in op.argument_attrs()])


def _state_known_sizes(module: Module) -> None:
    for op in module.walk():
        if _is_plain(op) and _starts_dynamic_size(op):
            for result, type in zip(op.results, op.spec.owner.infer_types(op)):
                if type.has_static_shape and all(map(_is_plain, result.users)):
                    result.set_type(type)


def _is_plain(op: Operation) -> bool:
    """Whether it computes on tensors, and so takes any that are compatible with those that it has."""
    return op.spec.dialect == "stablehlo" and not op.regions and op.name not in _NEED_EXACT_TYPES


def _reason(op: Operation) -> str:
    return why_not_legal(op) or "the shape of one of its values is unknown"


def _unfit_values(module: Module, static: bool) -> Iterator[Obstacle]:
    for op in module.walk():
        if isinstance(op, Func):
            for type in (*op.type.inputs, *op.type.results):
                if not is_numeric(type.element) or type.shape is None:
                    yield Obstacle("the function", f"@{op.symbol}", f"passes a '{type}', which HLO lacks", _REMEDY)
        elif static and _starts_dynamic_size(op):
            yield Obstacle(*place_of(op), "has a size that depends on the data, and HLO needs fixed ones", _REMEDY)


def _warn_of_sizes(module: Module) -> None:
    if all(type.has_static_shape for function in functions_in(module) for type in function.type.inputs):
        for op in islice(filter(_starts_dynamic_size, module.walk()), 1):
            op.advise("a size here depends on the data: StableHLO allows that, but XLA will not compile it")


def _starts_dynamic_size(op: Operation) -> bool:
    is_fixed = [
        all(type.has_static_shape or type.shape is None for type in side)
        for side in (op.operand_types, op.result_types)
    ]
    return is_fixed == [True, False]


def _is_kept(name: str) -> bool:
    return name == ENTRY_FUNCTION or not name.startswith(("tf.", "tf_saved_model.", "_"))


def _without_private(attributes: dict[str, Attribute]) -> dict[str, Attribute]:
    return {name: value for name, value in attributes.items() if not name.startswith(("tf._", "tf.device"))}
