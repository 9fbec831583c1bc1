from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.ml_program import Global
from tfx_opt.dialects.ml_program.from_tf import DECOMPOSE_FIRST, Handles, is_access, lower_access, new_global
from tfx_opt.dialects.tf.ops.tf_saved_model import GlobalTensor, bound_inputs, exported_names
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, value_type_of, variable_name
from tfx_opt.ir import ArrayAttr, Attribute, DenseElementsAttr, Operation, SymbolTable, TensorType, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass

Name = tuple[str, str]
"""A container and a shared name. A global tensor is in no container."""


@module_pass("tf-saved-model-lower-variable-ops-to-mlprogram")
def lower_variable_ops(module: Module) -> None:
    """Turn the reads and assignments of each variable `v` into loads and stores of an `ml_program.global`, `@vars.v`.

    The handles and global tensors stay, unused. A variable with any other use, or whose handle may be mixed
    with another's, is left whole, with a warning. One that is assigned and has no first value starts as zeros.
    """
    names = _named_handles(module)
    accesses = _accesses_to_lower(Handles(module), names)
    openers: dict[Name, list[Value]] = {}
    for handle, name in names.items():
        openers.setdefault(name, []).append(handle)
    by_name: dict[Name, list[Operation]] = {}
    for op in module.walk():
        if op in accesses:
            by_name.setdefault(accesses[op], []).append(op)
    table, first = SymbolTable(module), module.body.first
    for name, ops in by_name.items():
        tensor = None if name[0] else table.get(name[1])
        if made := _global_for(name, tensor if isinstance(tensor, GlobalTensor) else None, openers[name], ops):
            made.set_former_name("/".join(filter(None, name)))
            table.insert(made, first)
            for op in ops:
                lower_access(op, made)


def _named_handles(module: Module) -> dict[Value, Name]:
    names: dict[Value, Name] = {
        argument: ("", symbol.get_str("sym_name") or "")
        for argument, symbol in bound_inputs(module).items()
        if isinstance(symbol, GlobalTensor)
    }
    for op in module.walk(HANDLE):
        if (name := variable_name(op)) and name[1]:
            names[op.result] = name[:2]
    return names


def _accesses_to_lower(handles: Handles, names: Mapping[Value, Name]) -> dict[Operation, Name]:
    """A variable is lowered whole or not at all, or its state would be in two places."""
    accesses: dict[Operation, Name] = {}
    kept: set[Name | None] = set()
    for group in handles.groups(names):
        found, consumers = {names.get(source) for source in handles.sources(group)}, handles.consumers(group)
        name, other = names[group[0]], next((op for op in consumers if not is_access(op)), None)
        if len(found) == 1 and other is None:
            accesses.update(dict.fromkeys(consumers, name))
            continue
        if consumers and name not in kept:
            why = f"this op does more than read or assign it; {DECOMPOSE_FIRST}" if other else "this may be another"
            (other or consumers[0]).advise(f"the variable '{name[1]}' is not lowered: {why}")
        kept |= found if consumers else set()
    return {op: name for op, name in accesses.items() if name not in kept}


def _global_for(
    name: Name, tensor: GlobalTensor | None, openers: Sequence[Value], ops: Sequence[Operation]
) -> Global | None:
    """None if its handles disagree on its type."""
    accessed = [op.operands[1].type if op.name == ASSIGN else op.result.type for op in ops]
    declared = [*([tensor.type] if tensor else []), *filter(None, map(value_type_of, openers))]
    type = declared[0] if declared else TensorType(None, accessed[0].element)
    if any(each.element is not type.element for each in (*declared, *accessed)):
        ops[0].advise(f"the variable '{name[1]}' is not lowered: it has more than one element type")
        return None
    if len(set(declared)) > 1 and not take_hazard(ops[0], f"the variable '{name[1]}' can now hold only a '{type}'"):
        return None
    is_assigned = any(op.name == ASSIGN for op in ops)
    value: Attribute | None = tensor.value if tensor else None
    if value is None and is_assigned and type.has_static_shape and is_numeric(type.element):
        value = DenseElementsAttr.of(type, [0] if all(type.shape or ()) else [])
    elif value is None and not is_numeric(type.element):
        value = ArrayAttr(())  # How TensorFlow says that a string has no first value.
    symbol = ".".join(["vars", *filter(None, name)])
    is_mutable = is_assigned or bool(tensor and tensor.is_mutable and exported_names(tensor))
    return new_global(symbol, type, value, ops[0].location, is_mutable=is_mutable, visibility="public")
