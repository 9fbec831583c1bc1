"""The types and ops of `tfrt_fallback`, `tfrt_fallback_async` and `corert`.

An `executeop` stands for any TensorFlow op: `op_name` names it, and `op_attrs` has its attributes as pairs.
"""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.tfrt import CHAIN, COST, ports
from tfx_opt.ir import I1, I32, ArrayAttr, Attribute, ElementsAttr, Operation, StringAttr, Type
from tfx_opt.ir.constraints import I64_ATTR, STRING_ATTR, array_of, of_kind
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import CONSTANT, PURE, AttrConstraint, AttrSpec, Port
from tfx_opt.ir.types import OpaqueType

TENSOR, ALLOCATOR = OpaqueType("!tfrt_fallback.tf_tensor"), OpaqueType("!tfrt_fallback.tf_allocator")
TENSOR_HANDLE, OP_HANDLER = OpaqueType("!corert.tensorhandle"), OpaqueType("!corert.ophandler")

CREATE_OPS, RUN_INITIALIZERS, SET_RESOURCES = "_tfrt_fallback_init", "_tfrt_session_init", "_tfrt_resource_init"
"""The functions that run before any other, in this order."""
COST_THRESHOLD = "tfrt.cost_threshold"
"""Of a module or a function: the least cost of the kernels that are worth a thread."""

CREATE, EXECUTE, EXECUTE_SEQ = [f"tfrt_fallback_async.{name}" for name in ("createop", "executeop", "executeop.seq")]
TO_HANDLE = "tfrt_fallback_async.fallback_tensor_to_corert_tensorhandle"
FROM_HANDLE = "tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor"

FALLBACK_TYPES = Dialect("tfrt_fallback", evaluates=False)
FALLBACK = Dialect("tfrt_fallback_async", inlinable=True, closed=False, evaluates=False)
CORERT = Dialect("corert", inlinable=True, closed=False, evaluates=False)


def as_pairs(entries: Iterable[tuple[str, Attribute]]) -> ArrayAttr:
    return ArrayAttr(tuple([ArrayAttr((StringAttr(name), value)) for name, value in entries]))


def from_pairs(array: Attribute) -> list[tuple[str, Attribute]] | None:
    """None unless it is an array of pairs, each with a name of its own."""
    if not isinstance(array, ArrayAttr):
        return None
    entries = {}
    for pair in array:
        match pair:
            case ArrayAttr(elements=(StringAttr(value=name), value)) if name and name not in entries:
                entries[name] = value
            case _:
                return None
    return list(entries.items())


def _many(name: str, type: Type) -> Port:
    return ports(name, type)[0]._replace(variadic=True)


def _verify_conversion(op: Operation) -> None:
    if len(op.operands) != len(op.results):
        raise op.error("requires as many results as operands")


_PAIRS = AttrConstraint("array of pairs of a name and a value", lambda each: from_pairs(each) is not None)
_NAMED = [AttrSpec("op_attrs", _PAIRS), AttrSpec("op_func_attrs", _PAIRS), AttrSpec("op_name", STRING_ATTR)]
_DEVICE = AttrSpec("device", STRING_ATTR)
_KEYED = [*_NAMED, _DEVICE, AttrSpec("op_key", I64_ATTR)]
_INTEGERS = array_of(I64_ATTR, "64-bit integer array attribute")
_IN, _OUT = ports("in_op_chain", CHAIN), ports("out_op_chain", CHAIN)
_TENSORS, _HANDLES = _many("args", TENSOR), _many("args", TENSOR_HANDLE)
_TENSOR_RESULTS, _HANDLE_RESULTS = _many("results", TENSOR), _many("results", TENSOR_HANDLE)

# Constants

for _dialect, _type in ((FALLBACK, TENSOR), (CORERT, TENSOR_HANDLE)):
    _dialect.op(
        "const_dense_tensor",
        results=ports("result", _type),
        attributes=[AttrSpec("value", of_kind(ElementsAttr, "constant vector/tensor attribute"))],
        traits=[PURE, CONSTANT],
    )
    _dialect.op(
        "const_string_tensor",
        results=ports("result", _type),
        attributes=[AttrSpec("shape", _INTEGERS), AttrSpec("value", array_of(STRING_ATTR, "string array attribute"))],
        traits=[PURE],
    )
FALLBACK.op(
    "const_tensor_proto",
    results=ports("result", TENSOR),
    attributes=[AttrSpec("serialized_tensor_proto", STRING_ATTR)],
    traits=[PURE],
)

# TensorFlow's ops

FALLBACK.op(CREATE, operands=_IN, results=_OUT, attributes=[*_KEYED, AttrSpec("num_args", I64_ATTR)])
for _suffix, _allocator in (("", []), (".allocator", ports("allocator", ALLOCATOR))):
    _costed = [*_KEYED, AttrSpec(COST, I64_ATTR)]
    FALLBACK.op(
        EXECUTE + _suffix,
        operands=[*_allocator, _TENSORS],
        results=[_TENSOR_RESULTS],
        attributes=_costed,
        traits=[PURE],
    )
    FALLBACK.op(
        EXECUTE_SEQ + _suffix,
        operands=[*_IN, *_allocator, _TENSORS],
        results=[*_OUT, _TENSOR_RESULTS],
        attributes=_costed,
    )
_HANDLER = ports("op_handler", OP_HANDLER)
CORERT.op(
    "get_op_handler",
    operands=_IN,
    results=_HANDLER,
    attributes=[AttrSpec("op_handler_name", STRING_ATTR)],
    traits=[PURE],
)
# Having no key, two that look alike may still make two resources, so this one is not pure.
CORERT.op("executeop", operands=[*_HANDLER, _HANDLES], results=[_HANDLE_RESULTS], attributes=_NAMED)
CORERT.op("executeop.seq", operands=[*_HANDLER, *_IN, _HANDLES], results=[*_OUT, _HANDLE_RESULTS], attributes=_NAMED)

# Conversions

for _name, _from, _to in ((TO_HANDLE, _TENSORS, _HANDLE_RESULTS), (FROM_HANDLE, _HANDLES, _TENSOR_RESULTS)):
    FALLBACK.op(_name, operands=[_from], results=[_to], attributes=[_DEVICE], traits=[PURE], verify=_verify_conversion)
FALLBACK.op("predicate", operands=ports("input", TENSOR), results=ports("output", I1), traits=[PURE])
FALLBACK.op("copy_if_small", operands=ports("input", TENSOR), results=[_TENSOR_RESULTS], traits=[PURE])
CORERT.op("tensorhandle_to_int32", operands=ports("input", TENSOR_HANDLE), results=ports("result", I32))

# Tensors that are computed once, and kept by number

FALLBACK.op(
    "set_resource",
    operands=[*_IN, *ports("arg", TENSOR)],
    results=_OUT,
    attributes=[_DEVICE, AttrSpec("index", I64_ATTR)],
)
FALLBACK.op(
    "get_resource", operands=_IN, results=[*_OUT, _TENSOR_RESULTS], attributes=[_DEVICE, AttrSpec("indices", _INTEGERS)]
)
