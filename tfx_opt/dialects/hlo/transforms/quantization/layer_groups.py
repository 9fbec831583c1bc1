"""Finds the groups of `tf` ops that can each be one `tf.XlaCallModule`, and have weights to quantize.

TensorFlow compiles such an op once it has seen the shapes of the operands. So every shape inside must follow from those
and from constants, and never from what an operand holds.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cmp_to_key
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.hlo.rules.legalizer import why_not_legal
from tfx_opt.dialects.hlo.transforms.quantization.levels import FAKES
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.marks import ANY_STATS, is_kept_float
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.transforms.policy_clustering import Constraint, Constraints, find_clusters
from tfx_opt.ir import Attribute, Builder, Location, Operation, Value
from tfx_opt.ir.symbols import references_of
from tfx_opt.rewrite.regions import escaping_results, inputs_of_ops
from tfx_opt.support.walks import reachable

_PRODUCTS = (
    "BatchMatMul BatchMatMulV2 BatchMatMulV3 Conv2D Conv2DBackpropInput Conv3D Conv3DBackpropInputV2 "
    "DepthwiseConv2dNative Einsum MatMul"
)
_LOOKUPS = ("tf.Gather", "tf.GatherV2")
_LAYERS = frozenset([*[f"tf.{name}" for name in _PRODUCTS.split()], *_LOOKUPS])
_SHAPE = "tf.Shape"
_ON_SIZES = ("tf.StridedSlice", "tf.Pack", "tf.Mul", "tf.AddV2")

_Notes = dict[Operation, list[tuple[int, str, dict[str, Attribute]]]]
"""For each layer: an operand, and the name and the attributes of the op that noted its range."""


class LayerGroup(NamedTuple):
    ops: list[Operation]
    """All can wait until the last of them runs."""
    copied: list[Operation]
    """They need a copy of these: constants, arithmetic on sizes, and the fake quantization of an input."""

    @property
    def inputs(self) -> list[Value]:
        return inputs_of_ops([*self.copied, *self.ops])

    @property
    def outputs(self) -> list[Value]:
        return escaping_results(self.ops)

    @property
    def location(self) -> Location:
        return self.ops[-1].location


def groups_of_layers(module: Operation) -> list[LayerGroup]:
    """In order. Of the notes of ranges, only those on the inputs of layers are left, each inside its layer's group."""
    notes = _take_notes(module)
    effects = SideEffects(module)
    blocks = [function.body for function in functions_in(module) if len(function.regions[0].blocks) == 1]
    clusters = [
        cluster.ops
        for block in blocks
        if any(map(_is_layer, block.ops))
        for cluster in find_clusters(block, _policy, effects)
    ]
    noted = [_with_notes(ops, notes) for ops in clusters if any(map(_is_layer, ops))]
    return [LayerGroup(ops, _needed_by(ops)) for ops in noted]


def _is_layer(op: Operation) -> bool:
    return op.name in _LAYERS and not is_kept_float(op) and any(real_constant(each) is not None for each in op.operands)


def _take_notes(module: Operation) -> _Notes:
    """Among the ops, a note could end up in the group before its layer's."""
    notes: _Notes = {}
    for note in [op for op in module.walk() if op.name in ANY_STATS]:
        for user, index in note.result.uses:
            if _is_layer(user):
                notes.setdefault(user, []).append((index, note.name, dict(note.attributes)))
        note.replace_with(note.operands)
    return notes


def _with_notes(ops: list[Operation], notes: _Notes) -> list[Operation]:
    noted = []
    for op in ops:
        for index, name, attributes in notes.get(op, ()):
            noted.append(note := Builder.before(op).op(name, [op.operands[index]], [op.operands[index].type]))
            note.set_attrs(attributes)
            op.set_operand(index, note.result)
        noted.append(op)
    return noted


def _policy(op: Operation, wanted: Mapping[Value, Constraint]) -> Constraints | None:
    return {} if _can_compile(op) else None


def _can_compile(op: Operation) -> bool:
    if op.spec.dialect != "tf" or op.regions or references_of(op) or not is_effect_free(op):
        return False
    if op.name in _LAYERS and is_kept_float(op):
        return False
    variables = [each for each in op.operands if not (constant_of(each) or (op.name in _LAYERS and _is_shape(each)))]
    if not variables or any(each.type.shape is None for each in (*op.operands, *op.results)):
        return False
    is_lookup = op.name in _LOOKUPS and variables == [op.operands[1]]
    if not all(map(is_real, op.results)) or not (is_lookup or all(map(is_real, variables))):
        return False
    is_fixed = [all(type.has_static_shape for type in types) for types in (op.operand_types, op.result_types)]
    return is_fixed != [True, False] and why_not_legal(op) is None


def _is_shape(value: Value) -> bool:
    """Whether it is simple arithmetic on the sizes of floats, which XLA can do as it compiles."""
    makers = _makers_of_shape(value)
    measured = [op.operands[0] for op in makers if op.name == _SHAPE]
    others = [each for op in makers if op.name != _SHAPE for each in op.operands if each.op not in makers]
    return bool(makers) and all(map(constant_of, others)) and all(is_real(x) and x.type.rank for x in measured)


def _makers_of_shape(value: Value) -> dict[Operation, None]:
    def makers(values: Iterable[Value]) -> list[Operation]:
        return [op for each in values if not is_real(each) and (op := each.defined_by(_SHAPE, *_ON_SIZES))]

    return reachable(makers([value]), lambda op: makers(op.operands))


def _needed_by(ops: list[Operation]) -> list[Operation]:
    fakes = [fake for value in inputs_of_ops(ops) if (fake := value.defined_by(*FAKES))]
    shapes = [each for op in ops if op.name in _LAYERS for each in op.operands if _is_shape(each)]
    copied = [*filter(_can_compile, fakes), *{maker: None for shape in shapes for maker in _makers_of_shape(shape)}]
    constants = [value.op for value in inputs_of_ops([*copied, *ops]) if value.op and constant_of(value)]
    return sorted([*constants, *copied], key=cmp_to_key(_by_position))


def _by_position(a: Operation, b: Operation) -> int:
    return -1 if a.is_before(b) else 1
