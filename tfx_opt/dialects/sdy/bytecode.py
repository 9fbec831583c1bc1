"""Decodes the attributes of `sdy` in MLIR bytecode, into the text that they are kept as."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tfx_opt.formats.bytecode.encodings import Encoding
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.ir import Attribute, SymbolRefAttr
from tfx_opt.ir.attributes import OpaqueAttr
from tfx_opt.ir.spelling import quote

_FACTOR_KINDS = ("reduction", "need_replication", "permutation", "blocked_propagation")


def _surroundings(kind: str) -> tuple[str, str]:
    is_bracketed = kind in ("mesh", "sharding", "sharding_per_value", "op_sharding_rule")
    return (f"#sdy.{kind}", "") if is_bracketed else (f"#sdy<{kind}", ">")


def _decoder(kind: str, body: Callable[[Entry], str]) -> Callable[[Entry], Attribute]:
    return lambda entry: OpaqueAttr(body(entry).join(_surroundings(kind)))


def _body(attribute: Attribute, kind: str) -> str:
    """An attribute as it is written inside another."""
    start, end = _surroundings(kind)
    if not isinstance(attribute, OpaqueAttr) or not attribute.text.startswith(start):
        raise ValueError(f"expected an attribute '{kind}' of sdy")
    return attribute.text.removeprefix(start).removesuffix(end)


def _bodies(entry: Entry, kind: str) -> list[str]:
    return [_body(attribute, kind) for attribute in entry.many(entry.attribute)]


def _listed(items: Iterable[object], brackets: str) -> str:
    return f"{brackets[0]}{', '.join(map(str, items))}{brackets[1]}"


def _mesh(entry: Entry) -> str:
    axes, devices = _listed(_bodies(entry, "mesh_axis"), "[]"), entry.integers()
    return f"<{axes}, device_ids={_listed(devices, '[]')}>" if devices else f"<{axes}>"


def _axis(entry: Entry) -> str:
    name, part = quote(entry.string()), entry.optional_attribute()
    return name if part is None else f"{name}:{_body(part, 'sub_axis_info')}"


def _axes(entry: Entry) -> str:
    return _listed(_bodies(entry, "axis_ref"), "{}")


def _dimension(entry: Entry) -> str:
    axes, is_closed, (priority, has_priority) = _bodies(entry, "axis_ref"), entry.boolean(), entry.flagged()
    return _listed(axes if is_closed else [*axes, "?"], "{}") + (f"p{priority}" if has_priority else "")


def _sharding(entry: Entry, kinds: str = "replicated") -> str:
    mesh = entry.attribute()
    parts = [str(mesh) if isinstance(mesh, SymbolRefAttr) else f"mesh{_body(mesh, 'mesh')}"]
    parts.append(_listed(_bodies(entry, "dimension_sharding"), "[]"))
    parts += [f"{kind}={axes}" for kind in kinds.split() if (axes := _axes(entry)) != "{}"]
    return _listed(parts, "<>")


def _shardings(entry: Entry) -> str:
    return f"<{_listed(_bodies(entry, 'sharding'), '[]')}>"


def _factor(index: int) -> str:
    """From i to z, and then z_1, z_2 and so on."""
    beyond = index - (ord("z") - ord("i"))
    return f"z_{beyond}" if beyond > 0 else chr(ord("i") + max(index, 0))


def _rule(entry: Entry) -> str:
    sizes = [f"{_factor(index)}={size}" for index, size in enumerate(entry.integers())]
    text = "->".join([_listed(_bodies(entry, "tensor_mapping"), "()") for _ in ("operands", "results")])
    if sizes:
        text += f" {_listed(sizes, '{}')}"
    for kind in _FACTOR_KINDS:
        if factors := entry.integers():
            text += f" {kind}={_listed(map(_factor, factors), '{}')}"
    return f"<{text}, custom>" if entry.boolean() else f"<{text}>"


_ATTRIBUTES: list[tuple[str, Callable[[Entry], str]]] = [
    ("manual_axes", lambda entry: _listed(map(quote, entry.many(entry.name)), "{}")),
    ("mesh_axis", lambda entry: f"{quote(entry.string())}={entry.signed()}"),
    ("mesh", _mesh),
    ("sub_axis_info", lambda entry: f"({entry.signed()}){entry.signed()}"),
    ("axis_ref", _axis),
    ("dimension_sharding", _dimension),
    ("sharding", _sharding),
    ("sharding_per_value", _shardings),
    ("dim_mapping ", lambda entry: "".join(map(_factor, entry.integers()))),
    ("tensor_mapping", lambda entry: _listed(_bodies(entry, "dim_mapping "), "[]")),
    ("op_sharding_rule", _rule),
    ("axis_ref_list", _axes),
    ("list_of_axis_ref_lists", lambda entry: _listed(_bodies(entry, "axis_ref_list"), "[]")),
    ("all_to_all_param", lambda entry: f"{_axes(entry)}: {entry.signed()}->{entry.signed()}"),
    ("all_to_all_param_list", lambda entry: _listed(_bodies(entry, "all_to_all_param"), "[]")),
    ("sharding", lambda entry: _sharding(entry, "replicated unreduced")),
    ("sharding_per_value", _shardings),
]
"""In the order of their codes."""

Encoding(
    "sdy",
    attributes={code: _decoder(kind, body) for code, (kind, body) in enumerate(_ATTRIBUTES)},
    properties={
        "all_gather": "gathering_axes out_sharding",
        "all_reduce": "out_sharding reduction_axes",
        "all_slice": "out_sharding slicing_axes",
        "all_to_all": "out_sharding params",
        "collective_permute": "out_sharding",
        "constant": "value",
        "data_flow_edge": "sharding?",
        "named_computation": "in_shardings? name out_shardings?",
        "propagation_barrier": "allowed_direction",
        "reduce_scatter": "out_sharding reduce_scatter_axes",
        "replicated_to_unreduced sharded_to_unreduced": "axes out_sharding",
    },
)
