from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, LEGACY_REPLICATION_INFO, MUST_COMPILE, must_compile
from tfx_opt.dialects.tf.ops.tf_saved_model import SESSION_INITIALIZER
from tfx_opt.dialects.tf.ops.tf_type import QUANTIZED, TensorProtoAttr
from tfx_opt.dialects.tf.ops.variables import build_assign, build_read
from tfx_opt.dialects.tf.transforms.initializers import (
    ensure_restore_initializer,
    new_handle,
    restore_initializer,
    unused_variable_names,
)
from tfx_opt.dialects.tf.transforms.passing_down import pass_from_callers, takes_more_operands
from tfx_opt.ir import Builder, DenseElementsAttr, DenseStringsAttr, ElementsAttr, Location, Operation, TensorType
from tfx_opt.ir.elements import element_bytes
from tfx_opt.ir.interfaces import Branch, Call, Loop
from tfx_opt.ir.locations import NameLoc
from tfx_opt.pipeline import module_pass

_COMPILED = (MUST_COMPILE, f"tf.{MUST_COMPILE}", COMPILE_DEVICE_TYPE, LEGACY_REPLICATION_INFO)
_LARGEST_SPLAT_IN_FULL = 1 << 20


@module_pass("quant-unfreeze-constants")
def unfreeze_constants(
    module: Module,
    *,
    size_threshold_in_bytes: int = 65536,
    in_loops: bool = False,
    splats: bool = True,
    above_total_bytes: int = 0,
    in_compiled: bool = False,
) -> None:
    """Turn each constant of more than `size-threshold-in-bytes` into a variable, which a checkpoint can hold.

    The `restore_op` initializer assigns the variables. Equal constants share one. Constants stay in code that
    runs as part of that initializer, in a dataset or under XLA, and without `in-loops` in loops. With
    `splats=false`, so do those that repeat one element, which take no room in a graph. Nothing changes unless the
    constants that a graph would hold exceed `above-total-bytes`. With `in-compiled`, a function that XLA compiles
    takes its large constants as arguments, and its callers read the variables.
    """
    if above_total_bytes and _bytes_in_graph(module) <= above_total_bytes:
        return

    def is_large(constant: Operation) -> bool:
        value = constant.get_attr("value", ElementsAttr)
        return value is not None and (splats or not value.is_splat) and _size_in_bytes(value) > size_threshold_in_bytes

    if in_compiled:
        _pass_into_compiled(module, is_large)
    constants: dict[ElementsAttr, list[Operation]] = {}
    for function in _functions_that_may_read(module, in_loops):
        for constant in function.walk("tf.Const"):
            value = constant.get_attr("value", ElementsAttr)
            if value is not None and is_large(constant) and _may_read_at(constant, in_loops):
                constants.setdefault(value, []).append(constant)
    if not constants:
        return
    names, initializer = unused_variable_names(module), ensure_restore_initializer(module)
    for number, (value, ops) in enumerate(constants.items()):
        assert isinstance(value.type, TensorType)
        name = names.claim(f"{_stem(ops[0].location)}_{number}", "_")
        build = Builder(initializer.body, initializer.body.terminator, ops[0].location)
        initial = build_constant(build, value)
        build_assign(build, build.insert(new_handle(name, value.type, build.location)).result, initial)
        for constant in ops:
            build = Builder.before(constant)
            handle = build.insert(new_handle(name, value.type, constant.location))
            constant.replace_with([build_read(build, handle.result, constant.result.type)])


def _pass_into_compiled(module: Module, is_large: Callable[[Operation], bool]) -> None:
    calls = CallGraph(module)
    recursive = set(calls.recursive_functions())
    for function in calls.bottom_up():
        callers = calls.users(function)
        if function.is_public or function in recursive or not all(map(takes_more_operands, callers)):
            continue
        if not function.is_declaration and any(map(must_compile, [function, *callers])):
            for constant in [op for op in function.body.ops if op.name == "tf.Const" and is_large(op)]:
                constant.replace_with([pass_from_callers(constant, function, callers, "weights")])


def _bytes_in_graph(module: Module) -> int:
    """Public functions become one graph, which holds a value once. Each private one has its own copies."""
    restoring = restore_initializer(module)
    values = {
        (None if function.is_public else constant, value)
        for function in functions_in(module)
        if function is not restoring
        for constant in function.walk("tf.Const")
        if (value := constant.get_attr("value", ElementsAttr)) is not None
    }
    sizes = [(value.is_splat, _size_in_bytes(value)) for _, value in values]
    return sum([size for is_splat, size in sizes if not is_splat or size <= _LARGEST_SPLAT_IN_FULL])


def _size_in_bytes(value: ElementsAttr) -> int:
    """It is -1 for what no checkpoint can hold."""
    if isinstance(value, DenseElementsAttr):
        return value.size * element_bytes(value.type.element)
    if isinstance(value, DenseStringsAttr):
        return sum(map(len, value.values)) * (value.size if value.is_splat else 1)
    return len(value.data) if isinstance(value, TensorProtoAttr) and value.type.element in QUANTIZED else -1


def _functions_that_may_read(module: Module, in_loops: bool) -> list[Func]:
    calls, restoring = CallGraph(module), restore_initializer(module)
    barred = [
        function
        for function in calls.functions
        if function is restoring
        or _is_compiled(function)
        or not all(_runs_in_place(user, in_loops) and _may_read_at(user, in_loops) for user in calls.users(function))
    ]
    left_out = set(calls.reachable_from(barred))
    return [function for function in calls.functions if function not in left_out]


def _may_read_at(op: Operation, in_loops: bool) -> bool:
    hosts = [outer for outer in op.ancestors() if outer.spec.dialect not in ("builtin", "func", "tf_executor")]
    return not any(map(_is_compiled, [op, *hosts])) and all(_runs_in_place(host, in_loops) for host in hosts)


def _runs_in_place(op: Operation, in_loops: bool) -> bool:
    """Whether the op's regions or functions are run by the session that has the variables."""
    if call := op.interface(Call):
        return call.inlinable
    return op.name == SESSION_INITIALIZER or bool(op.interface(Branch) or (in_loops and op.interface(Loop)))


def _is_compiled(op: Operation) -> bool:
    return any(map(op.get_flag, _COMPILED))


def _stem(location: Location) -> str:
    """The names of the nodes that the constant came from. Those that end in a colon name ops."""
    names = [part.name.partition("@")[0] for part in location.walk() if isinstance(part, NameLoc)]
    return "_".join([name for name in names if name and not name.endswith(":")]).lstrip("_") or "const"
