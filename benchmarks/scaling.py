"""How each pass's time and memory grow when its input is ten times the size.

    python benchmarks/scaling.py [--size 1000] [PASS ...]

Each pass runs alone, with verification, on every generated shape in every form that it accepts.
Time is the processor's, so a busy machine matters little.
"""

from __future__ import annotations

import argparse
import gc
import multiprocessing
import resource
import sys
import time
from contextlib import suppress

import graphs

import tfx_opt
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.pipeline.registry import pass_names

FORMS = {
    "functional": "",
    "one island": "tf-functional-to-executor-conversion",
    "islands": "tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op",
}
TOO_SHORT_TO_JUDGE = 0.05
PATIENCE_SECONDS = 120


def cost(module: tfx_opt.Module, name: str) -> tuple[float, int] | None:
    """Processor seconds and peak memory of the pass, in a child so that the module stays as it is."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work() -> None:
        tfx_opt.to_text(module)  # Touching all the IR now keeps copy-on-write out of the time.
        started = time.process_time()
        try:
            with handling_diagnostics(lambda _: None):
                tfx_opt.run_pipeline(module, name)
        except tfx_opt.DiagnosticError:
            sender.send(None)
        else:
            sender.send((time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))

    child = context.Process(target=work)
    child.start()
    sender.close()
    result = receiver.recv() if receiver.poll(PATIENCE_SECONDS) else (float(PATIENCE_SECONDS), 1)
    child.kill()
    child.join()
    return result


def measure_all(text: str, pipeline: str, names: list[str]) -> dict[str, tuple[float, int] | None]:
    module = tfx_opt.parse(text)
    tfx_opt.run_pipeline(module, pipeline)
    return {name: cost(module, name) for name in names}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("passes", nargs="*", default=pass_names())
    parser.add_argument("--size", type=int, default=1000, help="ops in the smaller input")
    parser.add_argument("--shape", action="append", choices=graphs.SHAPES)
    parser.add_argument("--limit", type=float, default=13, help="the most growth that counts as linear")
    parser.add_argument("-v", "--verbose", action="store_true", help="also show the runs within the limit")
    args = parser.parse_args()
    gc.disable()
    for name in args.passes:  # Import everything before the first measurement.
        with handling_diagnostics(lambda _: None), suppress(tfx_opt.DiagnosticError):
            tfx_opt.run_pipeline(tfx_opt.parse(graphs.many_variables(9)), name)
    judged = too_steep = 0
    for shape in args.shape or graphs.SHAPES:
        for form, pipeline in FORMS.items():
            gc.collect()
            small, large = (
                measure_all(graphs.SHAPES[shape](n), pipeline, args.passes) for n in (args.size, 10 * args.size)
            )
            for name in args.passes:
                if small[name] and large[name] and large[name][0] > TOO_SHORT_TO_JUDGE:
                    seconds, memory = (big / little for big, little in zip(large[name], small[name]))
                    judged += 1
                    too_steep += (is_steep := max(seconds, memory) > args.limit)
                    if is_steep or args.verbose:
                        growth = f"{large[name][0]:6.2f} s, time x{seconds:.1f}, memory x{memory:.1f}"
                        print(f"{name:<48} {shape:<15} {form:<11} {growth}", flush=True)
    print(f"{judged - too_steep} of {judged} runs grew at most {args.limit:g} times")
    return int(too_steep > 0)


if __name__ == "__main__":
    sys.exit(main())
