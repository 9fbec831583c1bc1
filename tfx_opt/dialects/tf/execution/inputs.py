"""What TensorFlow's attributes and ops say of a function's inputs: feeds, signatures, assets and named variables."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, repeat

from tfx_opt.analysis.calls import call_arguments, invoked_functions
from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.forwarding import forwards
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.signature_keys import argument_keys, index_path, result_names
from tfx_opt.dialects.tf.execution.selection import merged_initializers
from tfx_opt.dialects.tf.ops.entry_function import entry_names, entry_text, feed_defaults
from tfx_opt.dialects.tf.ops.tf_saved_model import ASSET
from tfx_opt.dialects.tf.ops.tf_type import (
    ANONYMOUS_NAME,
    ShapeAttr,
    common_refinement,
    drop_ref,
    is_resource,
    subtypes_of,
)
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.ir import (
    Attribute,
    ElementsAttr,
    IntegerAttr,
    Operation,
    StringAttr,
    SymbolTables,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.elements import DenseStringsAttr
from tfx_opt.ir.interfaces import Likeness, Loop, RunsOnce
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.kernels.evaluation import lasting_name

_LEGACY_VARIABLES = ("tf.Variable", "tf.VariableV2")
_MOST_KEYS = 100


def describe(inputs: Inputs) -> None:
    function = inputs.function
    inputs.arguments = _arguments(inputs, function, inputs.arguments)
    inputs.initializers = {each: _arguments(inputs, each, own) for each, own in inputs.initializers.items()}
    inputs.result_names = result_names(function)
    inputs.result_nodes = entry_names(function, "outputs")
    inputs.merged_initializers = merged_initializers(function)
    inputs.updates |= _returned_variables(inputs)
    for op, input in inputs.placeholders.items():
        type = _held_type(op.result, inputs.symbols) if is_resource(op.result.type) else _with_declared_shape(op)
        names = (input.name, f"{input.name}:0", *input.names[1:])
        inputs.placeholders[op] = input._replace(names=names, type=type)
    for op in inputs.ops:
        if op.name in ("tf.VarHandleOp", *_LEGACY_VARIABLES) and op.results:
            _add_variable(inputs, op)
        elif "HashTable" in op.name:
            inputs.has_hidden_state = True
        elif op.operands and ("Gather" in op.name or "Scatter" in op.name):
            table = op.operands[0].type
            if any(1 in (type.shape or ()) for type in (table, *subtypes_of(table))):
                inputs.safe_indices = range(1)
    if inputs.has_hidden_state:
        inputs.likely_words += _listed_strings(inputs)


def _listed_strings(inputs: Inputs) -> Iterator[bytes]:
    """Any others would all be unknown to the model's tables."""
    for op in inputs.ops:
        value = constant_of(op.results[0]) if op.results else None
        if isinstance(value, DenseStringsAttr) and value.type.shape:
            yield from value.values[:_MOST_KEYS]


def _arguments(inputs: Inputs, function: Func, plain: list[Input]) -> list[Input]:
    names = [name.strip() for name in entry_text(function, "inputs").split(",")]
    counts = Counter(names)
    feeds = chain([name if counts[name] == 1 else "" for name in names], repeat(""))
    defaults = feed_defaults(function.parent) if function.parent else {}
    described = []
    ports = zip(plain, function.arguments, function.argument_attrs(), feeds, argument_keys(function))
    for input, argument, attributes, feed, key in ports:
        bound = inputs.symbols.resolve(function, attributes.get("tf_saved_model.bound_input"))
        promoted = attributes.get("tf.resource_name")
        own_name = symbol_name(bound) if bound else promoted.value if isinstance(promoted, StringAttr) else None
        names = [own_name or "", feed.removesuffix(":0"), feed, _keys_in_path(attributes), key or "", *input.names]
        default = defaults.get(feed.removesuffix(":0"))
        described.append(
            input._replace(
                names=tuple(dict.fromkeys(filter(None, names))),
                type=_held_type(argument, inputs.symbols) if is_resource(argument.type) else input.type,
                stored=_stored_in(bound, inputs.folder) if bound else default,
                is_positional=own_name is None,
                is_optional=default is not None,
                is_trusted=bound is not None and bound.origin is None,  # An asset in text has met no importer.
                key=key,
            )
        )
    return described


def _keys_in_path(attributes: Mapping[str, Attribute]) -> str:
    return "/".join([step for step in index_path(attributes) or () if isinstance(step, str)])


def _stored_in(symbol: Operation, folder: str | None) -> ElementsAttr | bytes | None:
    if symbol.name != ASSET:
        return symbol.get_attr("value", ElementsAttr)
    beside_text = os.path.dirname(symbol.origin.resolved().file) if symbol.origin else ""
    return to_bytes(os.path.join(folder or beside_text, symbol.get_str("filename") or ""))


def _returned_variables(inputs: Inputs) -> dict[int, str]:
    function, updates = inputs.function, {}
    for index, attributes in enumerate(function.result_attrs()):
        if isinstance(name := attributes.get("tf.resource_name"), StringAttr):
            updates[index] = name.value
    for input, attributes in zip(inputs.arguments, function.argument_attrs()):
        alias = attributes.get("tf.aliasing_output")
        if isinstance(alias, IntegerAttr) and 0 <= alias.value < len(function.type.results):
            updates[alias.value] = input.name
    return updates


def _add_variable(inputs: Inputs, op: Operation) -> None:
    is_legacy = op.name in _LEGACY_VARIABLES
    container, name = op.get_str("container") or "", op.get_str("shared_name") or ""
    name = name or (lasting_name(op) if is_legacy else "")
    known = inputs.variables.get((container, name))
    if name != ANONYMOUS_NAME and (known is None or known.type is None or known.type.shape is None):
        type = _with_declared_shape(op) if is_legacy else _held_type(op.results[0], inputs.symbols)
        label = "/".join(filter(None, [container, name or "variable"]))
        inputs.variables[container, name] = Input((label,), type, op, is_variable=True, is_reference=is_legacy)


def _held_type(handle: Value, symbols: SymbolTables) -> Type | None:
    """What a resource holds: by its own type, or else by the ops that read and write it."""
    held: Type | None = None
    handles, seen = [handle], {handle}
    for handle in handles:
        for type in [*subtypes_of(handle.type)[:1], *_accessed_types(handle)]:
            held = type if held is None else common_refinement(held, type) or held
            if held.has_static_shape or subtypes_of(handles[0].type):
                return held
        new = [alias for alias in _aliases(handle, symbols) if alias not in seen and is_resource(alias.type)]
        seen.update(new)
        handles += new
    return held


def _aliases(handle: Value, symbols: SymbolTables) -> Iterator[Value]:
    for user, index in handle.uses:
        if forwarder := forwards(user, Likeness.SAME_RESOURCE, opaque=True):
            yield from forwarder.targets(index)
        elif TERMINATOR in user.spec.traits and user.parent is not None and user.parent.interface(RunsOnce):
            yield from user.parent.results[index : index + 1]
        elif (loop := user.interface(Loop)) and loop.regions:
            yield from loop.regions[1].entry.arguments[index : index + 1]
        for function in invoked_functions(user, symbols):
            yield from [inner for outer, inner in zip(call_arguments(user), function.arguments) if outer is handle]


def _accessed_types(handle: Value) -> Iterator[Type]:
    for user in handle.users:
        if user.name == "tf.ReadVariableOp":
            yield user.result.type
        elif user.name in ("tf.AssignVariableOp", "tf.AssignAddVariableOp", "tf.AssignSubVariableOp"):
            yield drop_ref(user.operands[1].type)


def _with_declared_shape(op: Operation) -> Type:
    type, declared = drop_ref(op.results[0].type), op.get_attr("shape", ShapeAttr)
    return type.with_shape(declared.shape) if declared and isinstance(type, TensorType) and type.shape is None else type
