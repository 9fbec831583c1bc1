"""Generated workloads. Each shape takes a size and gives functional IR that any pass can be run on."""

from __future__ import annotations

import random

FLOATS = "tensor<4xf32>"
VARIABLE = f"tensor<!tf_type.resource<{FLOATS}>>"
HOST = "/job:localhost/replica:0/task:0/device:"
ON_TPU = '_replication_info = "step", _xla_compile_device_type = "TPU"'


def _op(result: str, name: str, operands: dict[str, str], attributes: str = "", type: str = FLOATS) -> str:
    """`operands` has the type of each name."""
    call = f'"tf.{name}"({", ".join(operands)}) {{{attributes}}} : ({", ".join(operands.values())})'
    return f"{result} = {call} -> ({type})" if result else f"{call} -> ()"


def _unary(result: str, name: str, operand: str, attributes: str = "") -> str:
    return _op(result, name, {operand: FLOATS}, attributes)


def _function(
    name: str, lines: list[str], result: str, arguments: str = "", type: str = FLOATS, input: str = "%v0"
) -> str:
    body = "".join(f"  {line}\n" for line in [*lines, f"return {result} : {type}"])
    return f"func.func {name}({input}: {FLOATS}{arguments}) -> ({type}) {{\n{body}}}\n"


def _variables(count: int) -> str:
    return "".join(f", %w{i}: {VARIABLE} {{tf._resource_arg_unique_id = {i}}}" for i in range(count))


def _update(i: int, attributes: str = "") -> list[str]:
    """Makes `%v{i + 1}` of `%v{i}`, by way of the variable `%w{i}`."""
    return [
        _op(f"%old{i}", "ReadVariableOp", {f"%w{i}": VARIABLE}, attributes),
        _op(f"%v{i + 1}", "Mul", {f"%v{i}": FLOATS, f"%old{i}": FLOATS}, attributes),
        _op("", "AssignAddVariableOp", {f"%w{i}": VARIABLE, f"%v{i + 1}": FLOATS}, attributes),
    ]


def in_module(functions: str) -> str:
    """With the attributes that shape inference and the TPU passes ask for."""
    devices = ", ".join(f'"{HOST}{name}"' for name in ("CPU:0", "TPU:0", "TPU:1", "TPU_SYSTEM:0"))
    return (
        f"module attributes {{tf.devices = [{devices}], tf.versions = {{producer = 2474 : i32}}}} {{\n{functions}}}\n"
    )


def chain(size: int) -> str:
    return _function("@main", [_unary(f"%v{i + 1}", ("Sin", "Cos")[i % 2], f"%v{i}") for i in range(size)], f"%v{size}")


def fan_out(size: int) -> str:
    lines = [f'%a{i} = "tf.LeakyRelu"(%v0) {{alpha = {i}.5 : f32}} : ({FLOATS}) -> {FLOATS}' for i in range(size)]
    terms, types = ", ".join(f"%a{i}" for i in range(size)), ", ".join([FLOATS] * size)
    return _function("@main", [*lines, f'%sum = "tf.AddN"({terms}) : ({types}) -> {FLOATS}'], "%sum")


def many_functions(size: int) -> str:
    count = size // 4
    calls = [f'%v{i + 1} = "tf.LegacyCall"(%v{i}) {{f = @g{i}}} : ({FLOATS}) -> {FLOATS}' for i in range(count)]
    callees = [_function(f"private @g{i}", [_unary("%v1", "Sin", "%v0")], "%v1") for i in range(count)]
    return _function("@main", calls, f"%v{count}") + "".join(callees)


def many_variables(size: int) -> str:
    count = size // 3
    return _function("@main", [line for i in range(count) for line in _update(i)], f"%v{count}", _variables(count))


def many_devices(size: int) -> str:
    lines = [_unary(f"%v{i + 1}", "Sin", f"%v{i}", f'device = "{HOST}TPU:{i // 3 % 2}"') for i in range(size)]
    return _function("@main", lines, f"%v{size}")


def many_loops(size: int) -> str:
    """Loops in a row, each with its own condition and body, and all with one variable."""
    count, loops, callees = size // 8, [], []
    types, flag = f"{FLOATS}, {VARIABLE}", "tensor<i1>"
    for i in range(count):
        state = {f"%v{i}": FLOATS, "%w0": VARIABLE}
        loops.append(
            _op(f"%v{i + 1}, %r{i}", "While", state, f"cond = @c{i}, body = @b{i}, is_stateless = false", types)
        )
        test = _op("%go", "Test", {"%v0": FLOATS}, type=flag)
        for name, lines, results, type in ((f"c{i}", [test], "%go", flag), (f"b{i}", _update(0), "%v1, %w0", types)):
            callees.append(_function(f"private @{name}", lines, results, f", %w0: {VARIABLE}", type))
    return _function("@main", loops, f"%v{count}", _variables(1)) + "".join(callees)


def _replicated(lines: list[str], result: str, arguments: str = "") -> str:
    """`lines`, which start from `%v0`, as a TPU computation on two replicas."""
    start = [
        _op("", "TPUReplicateMetadata", {}, f"num_replicas = 2, allow_soft_placement = true, {ON_TPU}"),
        _op("%v0", "TPUReplicatedInput", {"%x": FLOATS, "%y": FLOATS}),
    ]
    end = _op("%out:2", "TPUReplicatedOutput", {result: FLOATS}, type=f"{FLOATS}, {FLOATS}")
    return _function("@main", [*start, *lines, end], "%out#0", f", %y: {FLOATS}{arguments}", input="%x")


def tpu_variables(size: int) -> str:
    count = size // 3
    return _replicated([line for i in range(count) for line in _update(i, ON_TPU)], f"%v{count}", _variables(count))


def tpu_and_host(size: int) -> str:
    """Every eighth op is compiled outside, on the host."""
    marks = [ON_TPU + f', _xla_outside_compilation = "{i}"' * (i % 8 == 4) for i in range(size)]
    return _replicated([_unary(f"%v{i + 1}", "Sin", f"%v{i}", mark) for i, mark in enumerate(marks)], f"%v{size}")


def weights(megabytes: int) -> str:
    """Hex constants of 4 MB of text each."""
    rng, type = random.Random(0), "tensor<500000xf32>"
    values = [f'dense<"0x{rng.randbytes(2_000_000).hex().upper()}"> : {type}' for _ in range(megabytes // 4)]
    return _function(
        "@main", [f'%c{i} = "tf.Const"() <{{value = {v}}}> : () -> {type}' for i, v in enumerate(values)], "%v0"
    )
