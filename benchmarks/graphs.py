"""Generated workloads. Each shape takes a size and gives functional IR that any pass can be run on."""

from __future__ import annotations

import random

FLOATS = "tensor<4xf32>"
VARIABLE = f"tensor<!tf_type.resource<{FLOATS}>>"


def _unary(result: str, name: str, operand: str) -> str:
    return f'{result} = "tf.{name}"({operand}) : ({FLOATS}) -> {FLOATS}'


def _function(name: str, lines: list[str], result: str, arguments: str = "") -> str:
    body = "".join(f"  {line}\n" for line in [*lines, f"return {result} : {FLOATS}"])
    return f"func.func {name}(%v0: {FLOATS}{arguments}) -> {FLOATS} {{\n{body}}}\n"


def chain(size: int) -> str:
    return _function("@f", [_unary(f"%v{i + 1}", ("Sin", "Cos")[i % 2], f"%v{i}") for i in range(size)], f"%v{size}")


def fan_out(size: int) -> str:
    lines = [f'%a{i} = "tf.LeakyRelu"(%v0) {{alpha = {i}.5 : f32}} : ({FLOATS}) -> {FLOATS}' for i in range(size)]
    terms, types = ", ".join(f"%a{i}" for i in range(size)), ", ".join([FLOATS] * size)
    return _function("@f", [*lines, f'%sum = "tf.AddN"({terms}) : ({types}) -> {FLOATS}'], "%sum")


def many_functions(size: int) -> str:
    count = size // 4
    calls = [f'%v{i + 1} = "tf.LegacyCall"(%v{i}) {{f = @g{i}}} : ({FLOATS}) -> {FLOATS}' for i in range(count)]
    callees = [_function(f"private @g{i}", [_unary("%v1", "Sin", "%v0")], "%v1") for i in range(count)]
    return _function("@f", calls, f"%v{count}") + "".join(callees)


def many_variables(size: int) -> str:
    count, lines = size // 3, []
    for i in range(count):
        lines += [
            f'%old{i} = "tf.ReadVariableOp"(%w{i}) : ({VARIABLE}) -> {FLOATS}',
            f'%v{i + 1} = "tf.Mul"(%v{i}, %old{i}) : ({FLOATS}, {FLOATS}) -> {FLOATS}',
            f'"tf.AssignAddVariableOp"(%w{i}, %v{i + 1}) : ({VARIABLE}, {FLOATS}) -> ()',
        ]
    arguments = "".join(f", %w{i}: {VARIABLE} {{tf._resource_arg_unique_id = {i}}}" for i in range(count))
    return _function("@f", lines, f"%v{count}", arguments)


def weights(megabytes: int) -> str:
    """Hex constants of 4 MB of text each."""
    rng, type = random.Random(0), "tensor<500000xf32>"
    values = [f'dense<"0x{rng.randbytes(2_000_000).hex().upper()}"> : {type}' for _ in range(megabytes // 4)]
    return _function(
        "@f", [f'%c{i} = "tf.Const"() <{{value = {v}}}> : () -> {type}' for i, v in enumerate(values)], "%v0"
    )


SHAPES = {shape.__name__: shape for shape in (chain, fan_out, many_functions, many_variables)}
