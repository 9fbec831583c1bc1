"""Programs of `tfrt` kernels, and running them, for scaling.py."""

from collections.abc import Callable

import tfx_opt
from tfx_opt.dialects.tfrt.execution.entries import run_entry
from tfx_opt.dialects.tfrt.execution.executor import Executor
from tfx_opt.formats.bef.decoder import decode
from tfx_opt.formats.bef.exporter import export_module
from tfx_opt.formats.input_file import InputFile


def _main(lines: list[str], result: str, type: str = "i32") -> str:
    body = "\n".join(["%v0 = tfrt.constant.i32 1", *lines, f"tfrt.return {result} : {type}"])
    return f"func.func @main() -> {type} {{\n{body}\n}}\n"


def kernel_chain(size: int) -> str:
    return _main([f"%v{i + 1} = tfrt.add.i32 %v{i}, %v0" for i in range(size)], f"%v{size}")


def kernel_merges(size: int) -> str:
    """All the constants are ready at once, and a run of merges waits for them."""
    lines = ["%c0 = tfrt.new.chain"]
    for i in range(1, size // 2 + 1):
        lines += [f"%v{i} = tfrt.constant.i32 {i}", f"%c{i} = tfrt.merge.chains %c{i - 1}, %v{i} : !tfrt.chain, i32"]
    return _main(lines, f"%c{size // 2}", "!tfrt.chain")


def kernel_calls(size: int) -> str:
    calls = [f"%v{i + 1} = tfrt.call @g{i}(%v{i}) : (i32) -> i32" for i in range(size // 2)]
    callees = [f"func.func @g{i}(%x: i32) -> i32 {{ tfrt.return %x : i32 }}\n" for i in range(size // 2)]
    return _main(calls, f"%v{size // 2}") + "".join(callees)


def lowered_updates(size: int) -> str:
    """What tf-to-tfrt makes of a run of reads and writes, each of which also uses one constant."""
    number, handle = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"
    lines = [
        f'%one = "tf.Const"() {{value = dense<1.0> : {number}}} : () -> {number}',
        f'%v0 = "tf.Neg"(%one) : ({number}) -> {number}',
        f'%handle = "tf.VarHandleOp"() {{container = "", shared_name = "v"}} : () -> {handle}',
    ]
    for i in range(size // 3):
        lines += [
            f'"tf.AssignVariableOp"(%handle, %v{i}) : ({handle}, {number}) -> ()',
            f'%r{i} = "tf.ReadVariableOp"(%handle) : ({handle}) -> {number}',
            f'%v{i + 1} = "tf.AddV2"(%r{i}, %v0) : ({number}, {number}) -> {number}',
        ]
    body = "\n".join([*lines, f"return %v{size // 3} : {number}"])
    module = tfx_opt.parse(f"func.func @main() -> {number} {{\n{body}\n}}")
    tfx_opt.run_pipeline(module, "tf-to-tfrt")
    return "\n".join(map(tfx_opt.to_text, module.body))


SHAPES = [kernel_chain, kernel_merges, kernel_calls, lowered_updates]


def running(module: tfx_opt.Module) -> Callable[[], None]:
    program = decode(InputFile(b"".join(export_module(module))))

    def run() -> None:
        run_entry(Executor(program), program, "main", {})

    return run
