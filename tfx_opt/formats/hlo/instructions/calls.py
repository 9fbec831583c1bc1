"""Calls of functions, of fused regions, and of code outside the program."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.program import Computation, Field, Instruction
from tfx_opt.formats.hlo.shapes import NotHloError, Shape, message_of, spell, tuple_of
from tfx_opt.ir import (
    DenseElementsAttr,
    DictAttr,
    Operation,
    SymbolRefAttr,
)

_API_VERSIONS = ("UNSPECIFIED", "ORIGINAL", "STATUS_RETURNING", "STATUS_RETURNING_UNIFIED", "TYPED_FFI")


def _function(hlo: Builder, name: str | None) -> Computation:
    if name not in hlo.parts.functions:
        raise NotHloError(f"refers to @{name}, which is no function of this module")
    return hlo.parts.functions[name]


@exports("func.call")
def _call(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "call", fields.calls(to_apply=_function(hlo, op.get_symbol("callee"))))


@exports("composite")
def _composite(hlo: Builder, op: Operation) -> Instruction:
    decomposition = fields.calls(to_apply=_function(hlo, op.get_symbol("decomposition")))
    if len(op.results) != 1:  # XLA's own importer fails on a composite that gives a tuple.
        return hlo.like(op, "call", decomposition)
    hlo.frontend_attributes |= {
        "composite.attributes": str(op.get_attr("composite_attributes", DictAttr) or "{}"),
        "composite.name": value_of(op, "name"),
        "composite.version": str(value_of(op, "version")),
    }
    return hlo.like(op, "call", decomposition, fields.flag("is_composite", True))


@exports("mhlo.fusion")
def _fusion(hlo: Builder, op: Operation) -> Instruction:
    kind = fields.plain("kind", value_of(op, "fusion_kind") or "kLoop", "fusion_kind")
    return hlo.like(op, "fusion", kind, _aliasing(op), fields.calls(calls=hlo.region(op.regions[0], "fused")))


@exports("custom_call")
def _custom_call(hlo: Builder, op: Operation) -> Instruction:
    target, operands = value_of(op, "call_target_name"), hlo.operands(op)
    config = op.get_str("backend_config") or op.get_attr("backend_config", DictAttr)
    version = f"API_VERSION_{_API_VERSIONS[value_of(op, 'api_version')]}"
    schedule = value_of(op, "custom_call_schedule") or "NONE"
    called = [_function(hlo, each.name) for each in op.get_list("called_computations", SymbolRefAttr) or ()]
    return hlo.add(
        "custom-call",
        _laid_out_result(hlo, op),
        operands,
        Field(f"custom_call_target={fields.quoted(target)}", {"custom_call_target": fields.as_unicode(target)}),
        _operand_layouts(op, operands),
        fields.flag("custom_call_has_side_effect", op.get_flag("has_side_effect")),
        _aliasing(op),
        fields.plain("schedule", f"SCHEDULE_{schedule}", "custom_call_schedule")
        if schedule != "NONE"
        else fields.NOTHING,
        Field("" if version.endswith("ORIGINAL") else f"api_version={version}", {"custom_call_api_version": version}),
        fields.call_list("called_computations", called) if called else fields.NOTHING,
        fields.data("backend_config", str(config or "")),
    )


def _laid_out(shapes: Sequence[Shape], layouts: Sequence[DenseElementsAttr]) -> list[Shape]:
    return [shape.with_layout(layout.ints()) for shape, layout in zip(shapes, layouts)]


def _laid_out_result(hlo: Builder, op: Operation) -> Shape:
    shape, layouts = hlo.result_shape(op), op.get_list("result_layouts", DenseElementsAttr)
    if not layouts:
        return shape
    return tuple_of(_laid_out(shape.members, layouts)) if shape.is_tuple else _laid_out([shape], layouts)[0]


def _operand_layouts(op: Operation, operands: Sequence[Instruction]) -> Field:
    if (layouts := op.get_list("operand_layouts", DenseElementsAttr)) is None:
        return fields.NOTHING
    shapes = _laid_out([operand.shape for operand in operands], layouts)
    message = {"constrain_layout": True, "operand_shapes_with_layout": list(map(message_of, shapes))}
    return Field(f"operand_layout_constraints={{{', '.join(map(spell, shapes))}}}", message)


def _aliasing(op: Operation) -> Field:
    texts, messages = [], []
    for alias in value_of(op, "output_operand_aliases") or ():
        output, operand, inside = alias.output_tuple_indices, alias.operand_index, alias.operand_tuple_indices
        texts.append(f"{fields.braced(output)}: ({operand}, {fields.braced(inside)})")
        messages.append({"output_shape_index": output, "operand_index": operand, "operand_shape_index": inside})
    text = f"output_to_operand_aliasing={{{', '.join(texts)}}}"
    return Field(text, {"output_operand_aliasing": messages}) if texts else fields.NOTHING
