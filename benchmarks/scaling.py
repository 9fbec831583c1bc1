"""How each pass's time and memory grow when its input is ten times the size.

    python benchmarks/scaling.py [--size 1000] [--safe] [PASS ...]

Each pass runs alone, with verification, on every generated shape in every form that it accepts,
and on its own example, repeated. The names write-bef, read-bef and run-bef time those jobs, and
bytecode times writing that and reading it back.
Time is the processor's, so a busy machine matters little.
"""

from __future__ import annotations

import argparse
import gc
import io
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, suppress
from functools import partial
from typing import NamedTuple

import bef_steps
import graphs
import repeating

import tfx_opt
from tfx_opt.formats.bytecode import Bytecode, module_from_bytes
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline.registry import pass_names

Shape = Callable[[int], str]
Cost = tuple[float, int]

ONE_ISLAND = "tf-functional-to-executor-conversion"
ISLANDS = f"{ONE_ISLAND},tf-executor-split-into-island-per-op"
CLUSTERS = "tf-tpu-cluster-formation,tf-tpu-cleanup-cluster-attributes"
LIFTED = f"{CLUSTERS},tf-device-decompose-resource-ops-in-cluster,tf-resource-op-lifting"
EXTRACTED = f"{CLUSTERS},tf-extract-outside-compilation"
PLAIN_FORMS = {"functional": "", "one island": ONE_ISLAND, "islands": ISLANDS}
FORMS: dict[Shape, dict[str, str]] = {
    graphs.chain: PLAIN_FORMS,
    graphs.fan_out: PLAIN_FORMS,
    graphs.many_functions: PLAIN_FORMS,
    graphs.many_variables: PLAIN_FORMS,
    graphs.many_devices: {"functional": "", "launches": "tf-device-attribute-to-launch", "islands": ISLANDS},
    graphs.many_loops: {"functional": "", "regions": "tf-functional-control-flow-to-regions", "islands": ISLANDS},
    graphs.call_chain: PLAIN_FORMS,
    graphs.many_switches: {"islands": ""},
    graphs.nested_switches: {"islands": ""},
    graphs.many_references: PLAIN_FORMS,
    graphs.many_signatures: {
        "functional": "",
        "merged": "quant-insert-main-function",
        "merged islands": "quant-insert-main-function,tf-dialect-to-executor-v2",
    },
    graphs.tpu_variables: {
        "functional": "",
        "islands": ISLANDS,
        "clusters": CLUSTERS,
        "lifted": LIFTED,
        "outlined": f"{LIFTED},tf-device-cluster-outlining",
    },
    graphs.tpu_and_host: {"clusters": CLUSTERS, "extracted": EXTRACTED, "islands": f"{EXTRACTED},{ISLANDS}"},
}
"""For each shape, the pipelines that bring it to the forms that different passes work on."""
SHAPES = [*[shape.__name__ for shape in (*FORMS, *bef_steps.SHAPES)], "example"]
BYTECODE = "bytecode"
WARM_UP_SIZE = 32
TOO_SHORT_TO_JUDGE = 0.05
PATIENCE_SECONDS = 60
RETRIES = 2


class Workload(NamedTuple):
    title: str
    build: Callable[[int], tfx_opt.Module]
    passes: list[str]


def run_quietly(module: tfx_opt.Module, name: str) -> bool:
    """Whether the pass accepts the module."""
    with handling_diagnostics(lambda _: None), redirect_stderr(io.StringIO()), suppress(tfx_opt.DiagnosticError):
        if name in bef_steps.STEPS:
            bef_steps.STEPS[name](module)
        elif name == BYTECODE:
            module_from_bytes(b"".join(Bytecode().write(module)))
        else:
            tfx_opt.run_pipeline(module, name)
        return True
    return False


def cost(module: tfx_opt.Module, name: str) -> Cost | None:
    """Processor seconds and peak memory of the pass, in a child so that the module stays as it is."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work() -> None:
        started = time.process_time()
        is_accepted = run_quietly(module, name)
        spent = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        sender.send(spent if is_accepted else None)

    child = context.Process(target=work)
    child.start()
    sender.close()
    result = receiver.recv() if receiver.poll(PATIENCE_SECONDS) else (float(PATIENCE_SECONDS), 1)
    child.kill()
    child.join()
    return result


def generate(shape: Shape, pipeline: str, size: int) -> tfx_opt.Module:
    module = tfx_opt.parse(graphs.in_module(shape(size)))
    tfx_opt.run_pipeline(module, pipeline)
    return module


def workloads(shapes: list[str], names: list[str]) -> Iterator[Workload]:
    steps = [name for name in names if name in bef_steps.STEPS or name in bef_steps.PASSES]
    for program in bef_steps.SHAPES:
        if steps and program.__name__ in shapes:
            yield Workload(program.__name__, partial(bef_steps.generate, program), steps)
    names = [name for name in names if name not in bef_steps.STEPS]
    for shape, forms in FORMS.items() if names else ():
        if shape.__name__ in shapes:
            for form, pipeline in forms.items():
                yield Workload(f"{shape.__name__}, {form}", partial(generate, shape, pipeline), names)
    for name in [name for name in names if name != BYTECODE] if "example" in shapes else ():
        for form, depth in repeating.DEPTHS.items():
            build = partial(repeating.repeated_example, name, depth)
            with suppress(tfx_opt.DiagnosticError):
                build(WARM_UP_SIZE)
                yield Workload(f"example, {form}", build, [repeating.invocation(name)])


def growths(workload: Workload, size: int, limit: float) -> Iterator[tuple[str, float, float, float]]:
    """Each pass that takes long enough to judge, its seconds on the large input, and its growth in time and memory."""
    # What a pass loads on first use would hide its growth.
    names = [name for name in workload.passes if run_quietly(workload.build(WARM_UP_SIZE), name)]
    gc.collect()
    module = workload.build(size)
    small_costs = {name: cost(module, name) for name in names}
    module = workload.build(10 * size)
    for name, small in small_costs.items():
        if small and (large := cost(module, name)) and large[0] > TOO_SHORT_TO_JUDGE:
            for _ in range(RETRIES):  # Noise only ever adds time.
                if limit < large[0] / small[0] < 2 * limit:
                    large = min(large, cost(module, name) or large)
            yield name, large[0], large[0] / small[0], large[1] / small[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("passes", nargs="*", default=[*pass_names(), *bef_steps.STEPS, BYTECODE])
    parser.add_argument("--size", type=int, default=1000, help="ops in the smaller input")
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--limit", type=float, default=13, help="the most growth that counts as linear")
    parser.add_argument("-v", "--verbose", action="store_true", help="also show the runs within the limit")
    parser.add_argument("--safe", action="store_true", help="run the passes with their hazards off")
    args = parser.parse_args()
    gc.disable()
    sys.setrecursionlimit(20_000)  # As the commands do.
    judged = too_steep = 0
    with avoiding_hazards(args.safe):
        for workload in workloads(args.shape or SHAPES, args.passes):
            for name, seconds, *growth in growths(workload, args.size, args.limit):
                judged += 1
                too_steep += (is_steep := max(growth) > args.limit)
                if is_steep or args.verbose:
                    figures = f"{seconds:6.2f} s, time x{growth[0]:.1f}, memory x{growth[1]:.1f}"
                    print(f"{name:<54} {workload.title:<27} {figures}", flush=True)
    if not judged:
        sys.exit("no run took long enough to judge: raise --size")
    print(f"{judged - too_steep} of {judged} runs grew at most {args.limit:g} times")
    return int(too_steep > 0)


if __name__ == "__main__":
    sys.exit(main())
