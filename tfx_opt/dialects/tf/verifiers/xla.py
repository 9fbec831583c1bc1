"""The ops that mirror XLA's instructions, and those that run programs on TPUs."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.host_function import parse_host_function
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.verifiers.common import (
    constant_int,
    differ,
    inference_failure,
    require_rank,
    require_rank_at_most,
    size_of,
)
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_symbols, checks_types
from tfx_opt.ir import I1, FunctionType, Operation, Shape, SymbolTables


def _constant_shape(op: Operation, name: str) -> Shape | None:
    constant = constant_tensor(op.operand(name))
    return None if constant is None else constant.type.shape


@checks_types("TPUPartitionedInputV2")
def _partitioned_input(op: Operation) -> None:
    dims = op.get_ints("partition_dims") or []
    expected = 1 if op.get_flag("is_packed") else math.prod(dims)
    if dims and len(op.operands) != expected:
        raise op.error(f"expected {expected} inputs, got {len(op.operands)}")


@checks_types("TPUExecuteAndUpdateVariables")
def _execute_and_update(op: Operation) -> None:
    count = sum([is_resource(argument.type) for argument in op.operands_named("args")])
    for name, least in (("device_var_reads_indices", 0), ("device_var_updates_indices", -1)):
        indices = op.get_ints(name) or []
        if len(indices) != count:
            raise op.error(
                f"requires '{name}' to be the same size as number of resource handles in 'args' ({count}), "
                f"but got {len(indices)}"
            )
        for position, index in enumerate(indices):
            if index < least:
                raise op.error(
                    f"requires '{name}' to contain values of at least {least}, but got {index} at index {position}"
                )


@checks_types("SetStaticDimensionBounds")
def _static_bounds(op: Operation) -> None:
    tensor, bounds = op.operands
    problem = "was used with an input tensor with rank > 2, only tensors of rank 1,2 are supported"
    require_rank_at_most(op, tensor, 2, problem)
    require_rank(op, bounds, 1, "static shape must be of rank 1 (vector)")
    if tensor.type.rank is not None and differ(size_of(bounds, 0), tensor.type.rank):
        raise op.error("static shape must have num_elements == rank of input tensor")


@checks_constants("XlaSetDynamicDimensionSize")
def _dynamic_dimension(op: Operation) -> None:
    rank, axis = op.operands[0].type.rank, constant_int(op.operands[1])
    if rank is not None and axis is not None and not 0 <= axis < rank:
        raise inference_failure(op, op.plain_error(f"dim_index ({axis}) is out of range [0, {rank})"))


@checks_constants("XlaBroadcastHelper")
def _broadcast_helper(op: Operation) -> None:
    left, right, axes = op.operands[0].type.rank, op.operands[1].type.rank, constant_ints(op.operands[2])
    if left is None or right is None or axes is None:
        return
    if not axes:
        if left == right or 0 in (left, right):
            return
        problem = (
            "if broadcast_dims is empty, both arguments must have equal rank or at least one argument must be a scalar"
        )
    elif len(axes) != min(left, right):
        problem = "broadcast_dims must have size equal to the smaller argument rank"
    elif not all(0 <= axis < max(left, right) for axis in axes):
        problem = "out of range broadcast dim"
    elif len(set(axes)) != len(axes):
        problem = "broadcast_dims has duplicates"
    else:
        return
    raise inference_failure(op, op.plain_error(problem))


@checks_constants("XlaConvV2")
def _convolution(op: Operation) -> None:
    names = ("window_strides", "padding", "lhs_dilation", "rhs_dilation", "feature_group_count")
    shapes = [shape for name in names if (shape := _constant_shape(op, name)) is not None]
    if len(shapes) != len(names):
        return
    strides, padding, lhs_dilation, rhs_dilation, group_count = shapes
    if len(strides) != 1:
        raise op.error("expects window_stride to be a vector")
    if padding[1:] != (2,):
        raise op.error("expects padding to be a matrix with minor dimension 2")
    for name, shape in (("lhs_dilation", lhs_dilation), ("rhs_dilation", rhs_dilation)):
        if len(shape) != 1:
            raise op.error(f"expects {name} to be a vecotr")
    if group_count:
        raise op.error("expects feature_group_count to be a scalar")


@checks_constants("XlaReduceWindow XlaSelectAndScatter")
def _window(op: Operation) -> None:
    rank, reduces = op.operands[0].type.rank, op.name == "tf.XlaReduceWindow"
    for name in ("window_dimensions", "window_strides", *(("base_dilations", "window_dilations") if reduces else ())):
        if (shape := _constant_shape(op, name)) is None:
            continue
        if len(shape) != 1:
            raise op.error(f"expects the rank of {name}to be 1, got {len(shape)}")
        if rank not in (None, shape[0]):
            subject = f"{name} " if reduces else name
            raise op.error(f"expects the size of {subject}to be equal to the input rank ({shape[0]} vs. {rank})")
    if (padding := _constant_shape(op, "padding")) is not None and padding[1:] != (2,):
        raise op.error(f"expects padding to be a matrix with minor dimension 2, got {', '.join(map(str, padding))}")


def _binary_function(op: Operation, symbols: SymbolTables, attribute: str, noun: str) -> FunctionType:
    function = symbols.resolve(op, op.attributes[attribute])
    if not isinstance(function, Func):
        raise op.error(f"has no {noun} function specified")
    if (count := len(function.type.inputs)) != 2:
        raise op.error(f"expects {noun} function to take 2 parameters, but has {count} parameter(s)")
    return function.type


@checks_symbols("XlaReduceWindow")
def _window_reducer(op: Operation, symbols: SymbolTables) -> None:
    _binary_function(op, symbols, "computation", "reduction")


@checks_symbols("XlaSelectAndScatter")
def _select_and_scatter(op: Operation, symbols: SymbolTables) -> None:
    results = _binary_function(op, symbols, "select", "select").results
    if len(results) != 1 or results[0].element is not I1:
        found = ", ".join([f"'{type}'" for type in results])
        raise op.error(f"expects select function to return a single boolean result but got {found}")
    _binary_function(op, symbols, "scatter", "scatter")


@checks_types("XlaVariadicReduce XlaVariadicReduceV2")
def _variadic_reduce(op: Operation) -> None:
    inputs, initial = op.operand_groups()
    if not inputs:
        raise op.error("No input")
    if op.name == "tf.XlaVariadicReduce":
        if len({value.type.element for value in inputs}) > 1:
            raise op.error("This op only supports inputs with the same dtype")
        return
    if len(initial) != len(inputs):
        raise op.error(f"Number of inputs ({len(inputs)}) is different than number of init_values ({len(initial)})")
    if len({value.type.shape for value in inputs if value.type.has_static_shape}) > 1:
        raise op.error("all inputs must have the same shape")
    for index, value in enumerate(initial):
        require_rank(op, value, 0, f"init_values[{index}] must be a scalar but got '{value.type}'")


@checks_constants("XlaVariadicSort")
def _variadic_sort(op: Operation) -> None:
    if len({value.type.shape for value in op.operands_named("inputs") if value.type.has_static_shape}) > 1:
        raise op.error("all inputs must have the same shape")
    if _constant_shape(op, "dimension"):
        raise op.error("dimension must be a scalar")


@checks_types("_XlaHostComputeMlir")
def _host_compute(op: Operation) -> None:
    if (function := parse_host_function(op)) is None:
        return
    inputs, results = len(function.type.inputs), len(function.type.results)
    if inputs != len(op.operands):
        raise op.plain_error(
            f"'host_func' has {inputs} inputs and '_XlaHostComputeMlir' has {len(op.operands)} operands.  "
            "Number of operands/inputs should be the same."
        )
    if results != len(op.results):
        raise op.plain_error(
            f"'host_func' has {results} results and '_XlaHostComputeMlir' has {len(op.results)} results.  "
            "Number of results should be the same."
        )
