from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

_FAKE_QUANTS = "tf.FakeQuantWithMinMaxArgs,tf.FakeQuantWithMinMaxVars,tf.FakeQuantWithMinMaxVarsPerChannel"


@pipeline("tfl-preserve-pipeline")
def preserve_pipeline(*, upgrade_legacy: bool = True, statistics: str = "") -> str:
    """Put into `tfl` ops what `tf-inference-pipeline` would fold or inline away: fake quantization, and composites.

    It also puts channels last, so that the inference pipeline cancels the transposes between layers. `statistics`
    is a file for `quant-import-stats`, which must see the nodes before they are fused.
    """
    return f"""
        tf-executor-graph-pruning,
        {spell_pass("tfl-functionalize-control-flow", upgrade_legacy=upgrade_legacy)},
        tf-executor-to-functional-conversion,
        {spell_pass("quant-import-stats", file=statistics) + "," if statistics else ""}
        tfl-put-channels-last,
        tfl-raise-custom-ops{{test-raise-tf-targets={_FAKE_QUANTS}}},
        tfl-prepare-composite-funcs-tf,
        tf-drop-compilation-marks
    """
