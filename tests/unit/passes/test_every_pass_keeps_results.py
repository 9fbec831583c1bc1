"""Every pass changes an input of its own, and the check finds the results unchanged. Random graphs are tried too.

A pass's input is `runnable/NAME.mlir`, or else its example in the manual. It may start with `// options: a=b`, and
with `// before: PIPELINE` for passes that prepare it.
"""

import re
from functools import cache
from pathlib import Path

import pytest
from random_graphs import FLAVOURS, random_graph

from tfx_opt import DiagnosticError, SemanticsError, check_pipeline, parse, run_pipeline, to_text
from tfx_opt.kernels import KERNELS
from tfx_opt.pipeline.registry import pass_names

RUNNABLE = Path(__file__).with_name("runnable")
EXAMPLES = Path(__file__).parents[3] / "examples/passes"

ONLY_LOOKS = {
    "tf-executor-check-control-dependencies", "tf-test-resource-alias-analysis", "tf-test-side-effect-analysis",
    "tf-tpu-validate-inputs", "tf-tpu-validate-session-inputs", "tf-verify-for-export", "tf-xla-validate-inputs",
    "verify-clustering-pass", "verify-input-dialect-to-executor-pass", "verify-no-outside-compilation-markers",
    "tf-saved-model-lift-variables-invalid-session-test",
    "tf-saved-model-mark-initialized-variables-invalid-session-test", "view-op-graph",
    "tf-verify-convertible", "tf-resource-analyzer-test",
    "tf-print", "tf-test-clustering-policy", "tfl-runtime-verify",
    "tfl-verify-builtins", "tfxla-verify-legalization", "verify-quant-legalization",
}  # fmt: skip
"""These verify or print, and change nothing."""

NEEDS_KERNEL = {
    "infeed-ops-xla-adjust-layout": "stablehlo.infeed",
    "quant-convert-tf-xla-op-to-tf-op": "tf.XlaGather",
    "quant-insert-restore-op": "tf.RestoreV2",
    "quant-remove-var-init-by-const": "tf.RestoreV2",
    "tf-data-optimization": "tf.MapDataset",
    "tf-decompose-reduce-dataset": "tf.ReduceDataset",
    "tf-device-index-selector": "tf.DeviceIndex",
    "tf-embedding-program-key": "tf.PrepareLookups",
    "tf-extract-outside-compilation": "tf._XlaHostComputeMlir",
    "tf-materialize-passthrough-op": "tf.MlirPassthroughOp",
    "tf-name-anonymous-iterators": "tf.Iterator",
    "tf-replica-id-to-device-ordinal": "tf.EnqueueTPUEmbeddingArbitraryTensorBatch",
    "tf-rewrite-tpu-embedding-ops": "tf.RecvTPUEmbeddingActivations",
    "tf-stablehlo-insert-calibration-statistics-saver": "tf.CalibrationStatisticsSaver",
    "tf-tpu-dynamic-layout-pass": "tf.IteratorGetNext",
    "tf-tpu-partitioned-op-conversion": "tf.TPUPartitionedInput",
    "tf-tpu-reorder-replicate-partitioned-inputs": "tf.TPUPartitionedInputV2",
    "tf-tpu-resource-partition": "tf.TPUPartitionedInputV2",
    "tf-tpu-update-embedding-enqueue-op-inputs": "tf.EnqueueTPUEmbeddingArbitraryTensorBatch",
    "tf-xla-broadcast": "tf.XlaAllReduce",
    "tfl-legalize-tensorlist": "tfl.custom",
    "tfl-lift-tflite-flex-ops": "tfl.custom",
    "tfl-raise-custom-ops": "tf.Denoise",
    "tfr-decompose": "tf.Cube",
    "tfr-raise-to-tf": "tfr.cast",
    "tfr-rewrite-quantized-io": "tfr.cast",
    "xla-legalize-tf-collective": "tf.XlaAllReduce",
    "xla-legalize-tf-communication": "tf._XlaHostComputeMlir",
}
"""Whatever one of these changes has, before or after, an op that cannot be run."""

HAS_NO_FUNCTION = {"tfe-legalize-tfg"}
"""A `tfg.graph` is no function, so nothing can be called before the pass."""

CHANGES_STATE = {
    "tf-init-text-file-to-import", "tf-init-text-file-to-import-saved-model-test", "tf-init-text-file-to-import-test",
    "tf-saved-model-lift-variables-test", "tf-saved-model-remove-vars-in-session-initializer",
    "tfl-quantize-variables",
}  # fmt: skip
"""These bring in a file or a session that the check does not have, drop what one will supply, or retype state."""

CHANGES_SIGNATURE = {
    "hlo-name-entry",
    "hlo-unbind-entry",
    "rename-entrypoint-to-main",
    "tf-stablehlo-convert-func-to-bfloat16",
    "tf-drop-guards",
    "tf-fix-optional-inputs",
    "tf-bind-inputs",
    "tf-cut-signatures",
    "tf-merge-equal-signatures",
    "tf-select-signatures",
    "tf-set-input-shapes",
}
"""These change what a model takes or gives, as they are asked to. `tests/unit/convert` runs their results."""

FOR_THE_EXECUTOR = {
    "tf-executor-to-tfrt-pipeline", "tf-to-tfrt", "tfrt-insert-fallback-tensor-copy", "tfrt-lower-tf-savedmodel",
}  # fmt: skip
"""Only TFRT's executor runs what these leave. `test_tf_to_tfrt.py` and their lit tests do that."""

EXEMPT = {*FOR_THE_EXECUTOR, *CHANGES_SIGNATURE, *CHANGES_STATE, *ONLY_LOOKS, *NEEDS_KERNEL, *HAS_NO_FUNCTION}

ON_ONE_REPLICA = {
    "tf.TPUReplicateMetadata": "tf.NoOp",
    "tf.TPUReplicatedInput": "tf.Identity",
    "tf.TPUReplicatedOutput": "tf.Identity",
}
"""What these ops, which have no kernels, amount to in the runnable inputs."""

PREPARED = {
    "tf-executor-split-into-island-per-op": (
        "tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op,"
        "tf-executor-update-control-dependencies"
    ),
}
"""The pipeline to use on a random graph for a pass that is right only in company."""


class Sample:
    def __init__(self, name):
        own = RUNNABLE / f"{name}.mlir"
        self.text = (own if own.exists() else EXAMPLES / own.name).read_text(encoding="utf-8")
        settings = dict(re.findall(r"(?m)^// (options|before): (.*)$", self.text))
        self.preparation = settings.get("before", "")
        self.invocation = f"{name}{{{settings.get('options', '')}}}"
        self.pipeline = ",".join(filter(None, [self.preparation, self.invocation]))

    def before_and_after(self, may_refuse=False):
        run_pipeline(module := parse(self.text), self.preparation)
        before = to_text(module, debug_info=True)
        try:
            run_pipeline(module, self.invocation)
        except DiagnosticError:
            if not may_refuse:
                raise
        return before, to_text(module, debug_info=True)


@pytest.mark.parametrize("name", [name for name in pass_names() if name not in EXEMPT])
def test_a_pass_changes_its_input_and_keeps_the_results(name, monkeypatch):
    for op, stand_in in ON_ONE_REPLICA.items():
        monkeypatch.setitem(KERNELS._items, op, [KERNELS.get(stand_in)])
    sample = Sample(name)
    before, after = sample.before_and_after()
    assert before != after
    assert re.search(r"\breturn %|tf_type\.resource<", before), "there is no result or variable to compare"
    verdicts = check_pipeline(parse(sample.text), sample.pipeline, strict=True)
    assert verdicts
    for verdict in verdicts.values():
        assert verdict.trials and verdict.passes and not verdict.unchecked_passes


@pytest.mark.parametrize("name", sorted(ONLY_LOOKS))
def test_a_pass_that_only_looks_changes_nothing(name):
    before, after = Sample(name).before_and_after(may_refuse=True)
    assert before == after


@pytest.mark.parametrize("name", sorted(CHANGES_STATE | FOR_THE_EXECUTOR))
def test_a_pass_that_changes_state_changes_its_input(name, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    before, after = Sample(name).before_and_after()
    assert before != after


@pytest.mark.parametrize(("name", "op"), NEEDS_KERNEL.items())
def test_a_kernel_is_still_missing(name, op):
    before, after = Sample(name).before_and_after()
    assert before != after and f'"{op}"' in before + after
    assert op not in KERNELS.names()


@pytest.mark.parametrize("name", sorted(HAS_NO_FUNCTION))
def test_there_is_still_nothing_to_call(name):
    with pytest.raises(DiagnosticError, match="the module has no public function"):
        check_pipeline(parse(Sample(name).text), name, strict=True)


def test_each_runnable_input_is_used():
    assert {path.stem for path in RUNNABLE.iterdir()} <= set(pass_names()) - EXEMPT


@cache
def random_sample(flavour):
    text = random_graph(1, flavour, size=8)
    return text, to_text(parse(text))


@pytest.mark.parametrize("name", pass_names())
def test_a_pass_refuses_a_random_graph_or_keeps_its_results(name):
    pipeline = PREPARED.get(name, name)
    for flavour in FLAVOURS:
        text, unchanged = random_sample(flavour)
        try:
            run_pipeline(module := parse(text), pipeline)
        except DiagnosticError as error:
            assert "the IR was valid before" not in str(error)
            continue
        if to_text(module) != unchanged:
            try:
                check_pipeline(parse(text), pipeline)
            except SemanticsError as error:
                pytest.fail(f"on a {flavour} graph: {error}")
