"""How the analyses, and the passes that move variables, grow with ten times the variables and ops.

python benchmarks/analyses.py [--variables 1000]
"""

from __future__ import annotations

import argparse
import gc
import sys
import time
from collections.abc import Callable

from graphs import FLOATS, VARIABLE

import tfx_opt
from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.analysis.aliases import ResourceAliases
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects


def _updates(count: int, barrier_every: int = 0) -> list[str]:
    lines = []
    for i in range(count):
        lines += [
            f'%old{i} = "tf.ReadVariableOp"(%w{i}) : ({VARIABLE}) -> {FLOATS}',
            f'%new{i} = "tf.Sin"(%old{i}) : ({FLOATS}) -> {FLOATS}',
            f'"tf.AssignVariableOp"(%w{i * 7 % count}, %new{i}) : ({VARIABLE}, {FLOATS}) -> ()',
        ]
        if barrier_every and i % barrier_every == 0:
            lines.append('"tf.Unknown"() : () -> ()')
    return lines


def _main(count: int, lines: list[str]) -> str:
    opened = [f'%w{i} = "tf.VarHandleOp"() {{shared_name = "w{i}"}} : () -> {VARIABLE}' for i in range(count)]
    cluster = ['"tf_device.cluster"() ({', *lines, "tf_device.return", "}) : () -> ()"]
    return "\n".join(["func.func @main() {", *opened, *cluster, "return", "}", ""])


def straight(count: int) -> str:
    return _main(count, _updates(count, barrier_every=50))


def wide_loop(count: int) -> str:
    names, types = ", ".join(f"%w{i}" for i in range(count)), ", ".join([VARIABLE] * count)
    parameters, body = ", ".join(f"%w{i}: {VARIABLE}" for i in range(count)), "\n".join(_updates(count))
    loop = f'"tf.While"({names}) {{cond = @cond, body = @body, is_stateless = false}} : ({types}) -> ({types})'
    return f"""{_main(count, [f"%out:{count} = {loop}"])}
        func.func private @body({parameters}) -> ({types}) {{ {body}\n return {names} : {types} }}
        func.func private @cond({parameters}) -> tensor<i1> {{
          %more = "tf.More"() : () -> tensor<i1>
          return %more : tensor<i1>
        }}"""


def many_calls(count: int) -> str:
    settings = 'config = "", config_proto = "", executor_type = ""'
    calls = [
        f'"tf.StatefulPartitionedCall"(%w{i}) {{f = @f{i}, {settings}}} : ({VARIABLE}) -> ()' for i in range(count)
    ]
    body = "\n".join(_updates(1))
    callees = [f"func.func private @f{i}(%w0: {VARIABLE}) {{ {body}\n return }}\n" for i in range(count)]
    return _main(count, calls) + "".join(callees)


def _aliases(module: tfx_opt.Module) -> None:
    aliases = ResourceAliases(module)
    for function in functions_in(module):
        aliases.analyse(function)


WORK: dict[str, Callable[[tfx_opt.Module], object]] = {
    "call graph": lambda module: CallGraph(module).bottom_up(),
    "aliases": _aliases,
    "side effects": lambda module: SideEffects(module).analyse(module),
    "lifting": lambda module: tfx_opt.run_pipeline(module, "tf-resource-op-lifting"),
}


def seconds(work: Callable[[tfx_opt.Module], object], module: tfx_opt.Module) -> float:
    """The least processor time of three runs."""
    times = []
    for _ in range(3):
        copy = module.clone()
        gc.collect()
        started = time.process_time()
        work(copy)
        times.append(time.process_time() - started)
    return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--variables", type=int, default=1000, help="in the smaller input")
    parser.add_argument("--limit", type=float, default=15, help="the most growth that counts as linear")
    args = parser.parse_args()
    gc.disable()
    steepest = 0.0
    for shape in (straight, wide_loop, many_calls):
        modules = [tfx_opt.parse(shape(count)) for count in (args.variables, 10 * args.variables)]
        for name, work in WORK.items():
            small, large = [seconds(work, module) for module in modules]
            steepest = max(steepest, large / small)
            print(f"{shape.__name__:<11} {name:<13} {small:6.3f} s {large:6.3f} s  x{large / small:.1f}", flush=True)
    return int(steepest > args.limit)


if __name__ == "__main__":
    sys.exit(main())
