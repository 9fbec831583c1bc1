"""Programs of `tfrt` kernels, and the jobs on them that scaling.py times as it does a pass."""

from collections.abc import Callable

import tfx_opt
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


SHAPES = [kernel_chain, kernel_merges, kernel_calls]


def generate(shape: Callable[[int], str], size: int) -> tfx_opt.Module:
    module = tfx_opt.parse(shape(size))
    module.notes["bef"] = b"".join(export_module(module))
    return module


def _execute(module: tfx_opt.Module) -> None:
    program = decode(InputFile(module.notes["bef"]))
    Executor(program).call(program.named["main"])


STEPS = {
    "write-bef": export_module,
    "read-bef": lambda module: tfx_opt.load(module.notes["bef"]),
    "run-bef": _execute,
}
