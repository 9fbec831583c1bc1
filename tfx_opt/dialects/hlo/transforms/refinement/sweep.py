"""One sweep in the order of the text: each op learns its sizes from its operands, and each size becomes a constant."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.rules.canonical.constants import replace_with_constants
from tfx_opt.dialects.hlo.rules.canonical.dynamic import known_size, slice_of_known_size
from tfx_opt.dialects.hlo.transforms.refinement.custom_calls import refine_custom_call
from tfx_opt.dialects.hlo.transforms.refinement.flattening import drop_unreached, flatten
from tfx_opt.ir import Block, Builder, IntegerType, Operation, TensorType, Type, Value
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.ir.verifier import verify

_LONGEST_SIZE_VECTOR = 64


def has_open_sizes(types: Sequence[Type]) -> bool:
    return any(isinstance(type, TensorType) and not type.has_static_shape for type in types)


def refine_shapes(module: Module, main: Func, inputs: Sequence[Type]) -> None:
    """Give `main` these argument types, and everything else the sizes that follow from them.

    Ops that take sizes as operands stay, for `canonicalize`. After a `DiagnosticError` the module is unusable.
    """
    flatten(module, main)
    for argument, type in zip(main.arguments, inputs):
        if not _fits(type, argument.type):
            raise main.plain_error(f"argument #{argument.index} is a '{argument.type}', and cannot be a '{type}'")
        argument.set_type(type)
    _refine_block(main.body)
    main.update_type()
    drop_unreached(module, main)
    verify(module)


def _fits(given: Type, declared: Type) -> bool:
    if not isinstance(given, TensorType) or not isinstance(declared, TensorType):
        return given is declared
    return given.element is declared.element and shapes_are_compatible(given.shape, declared.shape)


def _refine_block(block: Block) -> None:
    for op in block.ops:
        if op.name == "stablehlo.custom_call":
            if static := refine_custom_call(op):
                _refine(static)
        else:
            _refine(op)


def _refine(op: Operation) -> None:
    if op.name == "stablehlo.while":  # XLA's loops keep their sizes. If this one does not, the verifier says so.
        for values in (op.results, *[region.entry.arguments for region in op.regions]):
            _set_types(values, op.operand_types)
    for region in op.regions:
        for block in region.blocks:
            _refine_block(block)
    if op.name in ("stablehlo.optimization_barrier", "sdy.sharding_constraint"):
        _set_types(op.results, op.operand_types)
    elif op.name == "stablehlo.real_dynamic_slice" and (part := slice_of_known_size(op, Builder.before(op))):
        op.replace_with([part])
    elif op.results and op.spec.dialect in ("stablehlo", "chlo"):
        _set_types(op.results, op.spec.owner.infer_types(op))
        _fold_sizes(op)


def _set_types(values: Sequence[Value], types: Sequence[Type]) -> None:
    for value, type in zip(values, types):
        if value.type is not type:
            value.set_type(type)


def _fold_sizes(op: Operation) -> None:
    if not op.operands or not all(map(_may_hold_sizes, op.result_types)):
        return
    build = Builder.before(op)
    if op.name == "stablehlo.get_dimension_size" and (size := known_size(op, build)):
        op.replace_with([size])
    elif constants := replace_with_constants(op, build):
        op.replace_with(constants)


def _may_hold_sizes(type: Type) -> bool:
    return isinstance(type.element, IntegerType) and type.size is not None and type.size <= _LONGEST_SIZE_VECTOR
