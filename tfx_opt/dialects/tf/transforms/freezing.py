"""Replaces handles to variables that never change with the variables' values."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from tfx_opt.analysis.calls import call_arguments
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.datasets import CAPTURED_TYPES, captured_operands
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, common_refinement, subtypes_of
from tfx_opt.dialects.tf.transforms.islands import fill_empty_island, wrap_in_island
from tfx_opt.ir import (
    I32,
    Attribute,
    BlockArgument,
    Builder,
    DenseArrayAttr,
    DenseElementsAttr,
    ElementsAttr,
    IntegerAttr,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.spec import OPERAND_SEGMENTS, TERMINATOR

_READ_ONLY_INPUTS = "_read_only_resource_inputs"
_INPUT_SHAPES = "tf._input_shapes"
_ABOUT_THE_HANDLE = ("tf._output_shapes", "tf._handle_dtypes", "tf._handle_shapes", "tf._resource_arg_unique_id")
_ABOUT_EACH_RESULT = ("output_shapes", "_output_shapes", "res_attrs", "T", "Tout")
_ON_VALUES = {
    "tf.ReadVariableOp": "tf.Identity",
    "tf.ResourceGather": "tf.GatherV2",
    "tf.ResourceGatherNd": "tf.GatherNd",
    "tf.VariableShape": "tf.Shape",
}

Holders = Mapping[Value, Sequence[ElementsAttr]]
"""The values of the variables that each handle may stand for."""


def freeze_handles(flow: HandleFlow, holders: Holders) -> None:
    """Turn handles that are only read and passed on into tensors. `holders` must be closed under passing on.

    An argument that is always the same variable becomes a constant where it is used. Any other handle,
    such as one that a loop carries, is passed by value.
    """
    reads = [read for handle in holders for read in flow.consumers(handle)]
    callers = {user: None for handle in holders for user in handle.users if _READ_ONLY_INPUTS in user.attributes}
    for handle, tensors in holders.items():
        (held,) = subtypes_of(handle.type) or [TensorType(None, tensors[0].type.element)]
        handle.set_type(held)
        if handle.op is not None:
            handle.op.remove_attr("_output_shapes")
    for caller in callers:
        listed = caller.get_ints(_READ_ONLY_INPUTS) or []
        frozen = {index for index, operand in enumerate(caller.operands) if operand in holders}
        caller.set_attr(_READ_ONLY_INPUTS, [index for index in listed if index not in frozen])
    for dataset in {user: None for handle in holders for user in handle.users if CAPTURED_TYPES in user.attributes}:
        dataset.set_attr(CAPTURED_TYPES, [value.type.element for value in captured_operands(dataset)])
    functions = [function for function in flow.calls.functions if _has_any(function, holders)]
    constant = {function: _constant_arguments(function, flow, holders) for function in functions}
    for function in functions:
        _update_signature(function, holders)
        for call in flow.users(function) if constant[function] else ():
            _drop_operands(call, constant[function])
    for function in functions:
        for argument in function.arguments:
            for user, index in argument.uses if argument.index in constant[function] else ():
                user.set_operand(index, _value_for(user, holders[argument][0], argument.type))
    for read in reads:
        _rewrite_read(read)
    for function in functions:
        _erase_arguments(function, constant[function])


def erase_handles(flow: HandleFlow, values: Mapping[Value, ElementsAttr]) -> None:
    """Read constants in place of handles that each stand for one variable, and stop passing those handles.

    `values` must have every value that is connected to one of them.
    """
    for handle, contents in values.items():
        for read in flow.consumers(handle):
            read.set_operand(0, _value_for(read, contents, contents.type))
            _rewrite_read(read)
    stop_passing(flow, values)


def stop_passing(flow: HandleFlow, values: Collection[Value]) -> None:
    """Remove handles that are now only passed on, among themselves, from all operands, results and arguments."""
    for function in flow.calls.functions:
        for end in function.returns[:1]:
            if returned := {index for index, value in enumerate(end.operands) if value in values}:
                function.erase_results(returned)
    for user in {user: None for handle in values for user in handle.users}:
        _drop_operands(user, {index for index, value in enumerate(user.operands) if value in values})
        if CAPTURED_TYPES in user.attributes:
            user.set_attr(CAPTURED_TYPES, [value.type.element for value in captured_operands(user)])
    for op in {handle.op: None for handle in values if handle.op is not None}:
        _drop_results(op, {result.index for result in op.results if result in values})
    for block in {handle.block: None for handle in values if isinstance(handle, BlockArgument)}:
        indices = {argument.index for argument in block.arguments if argument in values}
        if isinstance(block.parent, Func) and block is block.parent.body:
            _check_input_shapes(block.parent)
            _erase_arguments(block.parent, indices)
        else:
            block.erase_arguments(indices)


def _check_input_shapes(function: Func) -> None:
    shapes, count = function.get_list(_INPUT_SHAPES, Attribute) or (), len(function.arguments)
    if len(shapes) > count:
        raise function.plain_error(
            f"Number of arguments and '{_INPUT_SHAPES}' attribute size do not match. "
            f"Num args: {count}, {_INPUT_SHAPES} size: {len(shapes)}"
        )


def _drop_results(op: Operation, dropped: Collection[int]) -> None:
    op.set_results([result for result in op.results if result.index not in dropped])
    for name in _ABOUT_EACH_RESULT:
        if entries := op.get_list(name, Attribute):
            op.set_attr(name, [entry for index, entry in enumerate(entries) if index not in dropped])
    if not op.results and not op.interface(ControlFlow, opaque=True) and not op.regions:
        parent = op.parent
        op.erase()
        if isinstance(parent, Island) and parent.body.first is parent.body.last:
            fill_empty_island(parent)  # Other nodes may wait for it.


def _has_any(function: Func, holders: Holders) -> bool:
    returned = [value for end in function.returns for value in end.operands]
    return any(value in holders for value in (*function.arguments, *returned))


def _constant_arguments(function: Func, flow: HandleFlow, holders: Holders) -> set[int]:
    """The arguments to remove. Those of a loop or a branch have to line up with another function's, and stay."""
    calls = flow.users(function)
    if not all(flow.callee(call) is function for call in calls):
        return set()
    count = min([len(call_arguments(call)) for call in calls], default=len(function.arguments))
    return {argument.index for argument in function.arguments[:count] if len(holders.get(argument, ())) == 1}


def _update_signature(function: Func, holders: Holders) -> None:
    function.update_type()
    dicts, shapes = function.argument_attrs(), function.get_list(_INPUT_SHAPES, Attribute)
    for argument in function.arguments:
        if argument in holders:
            dicts[argument.index] = {k: v for k, v in dicts[argument.index].items() if k not in _ABOUT_THE_HANDLE}
            if shapes and argument.index < len(shapes):
                shapes[argument.index] = ShapeAttr(argument.type.shape)
    function.set_argument_attrs(dicts)
    if shapes:
        function.set_attr(_INPUT_SHAPES, shapes)


def _drop_operands(call: Operation, dropped: Collection[int]) -> None:
    kept = {old: new for new, old in enumerate(i for i in range(len(call.operands)) if i not in dropped)}
    if sizes := call.get_ints(OPERAND_SEGMENTS):
        segments = [segment for segment, size in enumerate(sizes) for _ in range(size)]
        for index in dropped:
            sizes[segments[index]] -= 1
        call.set_attr(OPERAND_SEGMENTS, DenseArrayAttr(I32, tuple(sizes)))
    if listed := call.get_ints(_READ_ONLY_INPUTS):
        call.set_attr(_READ_ONLY_INPUTS, [kept[index] for index in listed if index in kept])
    if dicts := call.get_list("arg_attrs", Attribute):
        call.set_attr("arg_attrs", [entry for index, entry in enumerate(dicts) if index in kept])
    call.set_operands([call.operands[index] for index in kept])


def _erase_arguments(function: Func, indices: Collection[int]) -> None:
    function.erase_arguments(indices)
    if shapes := function.get_list(_INPUT_SHAPES, Attribute):
        function.set_attr(_INPUT_SHAPES, [shape for index, shape in enumerate(shapes) if index not in indices])


def _value_for(user: Operation, contents: ElementsAttr, type: Type) -> Value:
    """The variable's value, in place of an operand of `type`. Each use gets a constant of its own."""
    value = _build_before(user, "tf.Const", (), contents.type, value=contents)
    return value if _accepts(user, type, value.type) else _build_before(user, "tf.Identity", [value], type)


def _build_before(user: Operation, name: str, operands: Sequence[Value], type: Type, **attributes: Attribute) -> Value:
    """An op for `user` to use. Where islands have one op each, it gets an island too."""
    parent = user.parent
    anchor = parent if isinstance(parent, Island) and parent.wrapped is not None else user
    op = Builder.before(anchor).op(name, operands, [type], attributes)
    return wrap_in_island(op, anchor).outputs[0] if isinstance(anchor.parent, Graph) else op.result


def _accepts(user: Operation, old: Type, new: Type) -> bool:
    """A `tf` op takes a more exact type as it comes. Any other user needs the type that it had."""
    is_lenient = user.spec.dialect == "tf" and TERMINATOR not in user.spec.traits
    return old is new or (is_lenient and common_refinement(old, new) is new)


def _rewrite_read(read: Operation) -> None:
    value, *operands = read.operands
    is_plain = read.name == "tf.ReadVariableOp" and not isinstance(read.parent, Island)
    if is_plain and all(_accepts(user, read.result.type, value.type) for user in read.users):
        read.replace_with([value])
        return
    attributes = {name: attribute for name, attribute in read.attributes.items() if name == DEVICE}
    if read.name == "tf.ResourceGather":
        axis = read.get_int("batch_dims") or 0
        scalar = DenseElementsAttr.of(TensorType((), I32), [axis])
        operands.append(_build_before(read, "tf.Const", (), scalar.type, value=scalar))
        attributes["batch_dims"] = IntegerAttr(axis)
    new = Builder.before(read).op(_ON_VALUES[read.name], [value, *operands], read.result_types, attributes)
    read.replace_with(new.results)
