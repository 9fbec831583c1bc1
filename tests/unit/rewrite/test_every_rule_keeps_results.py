"""Every rule, pattern and fold of every dialect fires, and its function gives the same results before and after.

The test finds the rules itself, and their inputs among the lit tests, the examples, seeded programs and the kernels'
cases. For a rule that none of those sets off, add a function to a file in `matched/`.
"""

from itertools import islice

import pytest
from rule_inputs import for_all_rules, for_one_rule
from rule_watch import Watch

from tfx_opt.kernels import KERNELS

ROUNDING = {
    "tf.preparing.round_once",
    "tf.quant_cast_bf16_ops_to_f32.drop_round_trip",
    "tfl.cleanup.skip_inner_round_trip",
    "tfl.cleanup.skip_round_trip",
    "tfl.dynamic_range.use_hybrid_kernel",
}
"""These add or remove a rounding, as their passes are asked to. They are held to 3%, on at least one input."""

UNGUARDING = {"hlo.control_flow.nothing", "hlo.values.unchecked"}
"""XLA has no `Assert`, `CheckNumerics` or optional feed, so these are judged on one ordinary set of inputs."""

HAZARDS = {
    "hlo.elementary.complex_acos_as_in_tensorflow",
    "tf.arithmetic.log_of_softmax",
    "tf.hazards.cancel_integer_reciprocals",
    "tf.hazards.transform_real_signal",
    "tf.hazards.truncate_division_by_root",
    "tf.plain_ops.drop_check",
    "tf.tf_fused_kernel_matcher.fuse_unknown_convolution",
    "tf.transcendental.exp_minus_one",
    "tfl.arithmetic.add_computed_zero",
    "tfl.arithmetic.drop_widest_finite_bound",
    "tfl.indexing.end_as_offset",
    "tfl.normalization.position_in_softmax",
    "tfl.one_hot.dense_of_one_hot",
    "tfl.operands.raise_to_negative_power",
}
"""These can change a result, and warn whenever they fire on our inputs. `--safe` turns them off."""

NEEDS_KERNEL = {
    "hlo.devices.infeed": "tf.InfeedDequeue",
    "hlo.devices.outfeed": "tf.OutfeedEnqueue",
    "rename tf.Multinomial to tfl.multinomial": "tf.Multinomial",
    "tf.arithmetic.unfuse_unary_ops": "tf._UnaryOpsComposition",
    "tf.decomposition.drop_ordering_token": "tf.CollectiveReduceV2",
    "tf.matrices.sparse_product": "tf.SparseMatMul",
    "tf.normalization.global_batch_norm": "tf.BatchNormWithGlobalNormalization",
    "tf.tf_data_optimization.fuse_map_and_batch": "tf.BatchDatasetV2",
    "tfl.hints.hinted_layer": "tf.UnidirectionalSequenceLstm",
    "tfl.tfl_post_quantize.erase_if_unused": "tfl.custom",
}
"""The interpreter cannot run the op that one of these rewrites."""

NEVER_RUN = ("tfr.", "tfrt.")
"""The interpreter has no kernels for the ops of these dialects: TFR's are expanded, and TFRT's run only as BEF."""


def can_run(name):
    return name not in NEEDS_KERNEL and not name.startswith(NEVER_RUN)


@pytest.fixture(scope="module")
def watch():
    with pytest.MonkeyPatch.context() as patch:
        watch = Watch(patch, rounding=ROUNDING, unguarding=UNGUARDING)
        for place, job in for_all_rules():
            watch.run(place, job)
        for name in filter(can_run, list(watch.rules)):
            jobs = (job for place in watch.rules[name] for job in for_one_rule(*place))
            while not watch.right[name] and watch.wants(name) and (job := next(jobs, None)):
                watch.run(*job)
    return watch


def test_no_rewrite_changes_a_result(watch):
    assert not watch.wrong, "\n\n".join(f"{name}, on {report}" for name, report in watch.wrong.items())


def test_each_rule_is_judged(watch):
    unjudged = [name for name in watch.rules if can_run(name) and not watch.right[name] and name not in HAZARDS]
    assert not unjudged, "\n".join(f"{name}: {watch.obstacles.get(name, 'nothing matches it')}" for name in unjudged)


def test_the_exemptions_still_hold(watch):
    assert not {*ROUNDING, *UNGUARDING, *HAZARDS, *NEEDS_KERNEL} - watch.rules.keys()
    assert not [name for name in HAZARDS if watch.right[name] or name not in watch.warning]
    assert not [name for name, op in NEEDS_KERNEL.items() if watch.right[name] or op in KERNELS.names()]
    assert not [op for op in KERNELS.names() if op.startswith(NEVER_RUN)]


def test_a_wrong_rule_is_caught(monkeypatch):
    def negate_nothing(op, build):
        return op.operands[0]

    negate_nothing.__module__ = "tfx_opt.dialects.tf.rules.arithmetic"
    watch = Watch(monkeypatch, rounding=(), unguarding=())
    for job in islice(for_one_rule("tf.Neg", None, negate_nothing), 5):
        watch.run(*job)
    assert list(watch.wrong) == ["tf.arithmetic.negate_nothing"]
