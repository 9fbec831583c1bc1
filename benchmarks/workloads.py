"""The inputs that scaling.py grows, and the jobs that it runs on each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import bef_steps
import graphs
import repeating
from growth import STEP, Inputs, quietly
from jobs import Job, dialects_in

import tfx_opt
from tfx_opt.pipeline.registry import is_pass

Shape = Callable[[int], str]

ONE_ISLAND = "tf-functional-to-executor-conversion"
ISLANDS = f"{ONE_ISLAND},tf-executor-split-into-island-per-op"
CLUSTERS = "tf-tpu-cluster-formation,tf-tpu-cleanup-cluster-attributes"
LIFTED = f"{CLUSTERS},tf-device-decompose-resource-ops-in-cluster,tf-resource-op-lifting"
EXTRACTED = f"{CLUSTERS},tf-extract-outside-compilation"
TFL = "tfl-convert-pipeline"
HLO = "tf-to-hlo-pipeline"
PLAIN_FORMS = {"functional": "", "one island": ONE_ISLAND, "islands": ISLANDS}
LOWERED_FORMS = {"tfl": f"{TFL},tfl-export-pipeline", "stablehlo": HLO}
FORMS: dict[Shape, dict[str, str]] = {
    graphs.layers: {"functional": "", "int8 weights": f"{TFL},tfl-quantize-weights-pipeline", **LOWERED_FORMS},
    graphs.chain: PLAIN_FORMS,
    graphs.fan_out: PLAIN_FORMS | LOWERED_FORMS,
    graphs.many_functions: PLAIN_FORMS,
    graphs.many_variables: PLAIN_FORMS,
    graphs.many_devices: {"functional": "", "launches": "tf-device-attribute-to-launch", "islands": ISLANDS},
    graphs.many_loops: {"functional": "", "regions": "tf-functional-control-flow-to-regions", "islands": ISLANDS},
    graphs.call_chain: PLAIN_FORMS,
    graphs.nested_calls: {"functional": ""},
    graphs.many_calls: {"functional": ""},
    graphs.many_branches: {"functional": "", **LOWERED_FORMS},
    graphs.nested_frames: {"islands": ""},
    graphs.many_switches: {"islands": ""},
    graphs.nested_switches: {"islands": ""},
    graphs.nested_deciders: {"islands": ""},
    graphs.many_references: PLAIN_FORMS,
    graphs.many_signatures: {
        "functional": "",
        "saved": "tf-export-saved-model",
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
    graphs.many_clusters: {"clusters": ""},
    graphs.many_cluster_calls: {"outlined": ""},
    **{program: {"tfrt": ""} for program in bef_steps.SHAPES},
}
"""For each shape, the pipelines that bring it to the forms that different passes work on."""
SHAPES = ["example", *[shape.__name__ for shape in FORMS]]
FALLBACK_SHAPES = ["layers", "tpu_variables"]


class Workload(NamedTuple):
    title: str
    inputs: Inputs
    jobs: list[Job]


def workloads(shapes: list[str], jobs: list[Job]) -> Iterator[Workload]:
    if "example" in shapes:
        for job in jobs:
            if is_pass(job.name):
                yield from _examples(job)
    for shape, forms in FORMS.items():
        for form, pipeline in forms.items() if jobs and shape.__name__ in shapes else ():
            inputs = Inputs(partial(_generate, shape, pipeline))
            dialects = dialects_in(inputs.original(STEP))
            suited = [job for job in jobs if job.dialects is None or job.dialects & dialects]
            yield Workload(f"{shape.__name__}, {form}", inputs, suited)


def _examples(job: Job) -> Iterator[Workload]:
    for axis, repeat in repeating.AXES.items():
        inputs = Inputs(partial(repeating.repeated_example, job.name, repeat))
        with suppress(tfx_opt.DiagnosticError):
            inputs.original(STEP)
            yield Workload(f"example, {axis}", inputs, [job])


def _generate(shape: Shape, pipeline: str, size: int) -> tfx_opt.Module:
    module = tfx_opt.parse(graphs.in_module(shape(size)))
    with quietly():
        tfx_opt.run_pipeline(module, pipeline)
    return module
