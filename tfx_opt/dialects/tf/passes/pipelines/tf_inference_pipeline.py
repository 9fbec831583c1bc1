from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

_LIFT = """
    func.func(tf-executor-graph-pruning),
    tf-functionalize-control-flow,
    func.func(tf-executor-to-functional-conversion),
    tf-functional-control-flow-to-regions,
    inline{default-pipeline=},
    symbol-dce
"""
_FREEZE = """
    tf-saved-model-optimize-global-tensors,
    tf-saved-model-freeze-global-tensors{allow-mutable-tensors=true},
    func.func(tf-simplify-for-inference,cse,tf-trim-control-flow),
    tf-shape-inference{max-iterations=100}
"""
_OUTLINE = """
    func.func(tf-capture-shared-weights),
    tf-region-control-flow-to-functional,
    func.func(tf-simplify-for-inference),
    symbol-dce,
    tf-spell-data-formats
"""


@pipeline("tf-inference-pipeline")
def inference_pipeline(*, strip_guards: bool = False, carry_shifts: bool = True) -> str:
    """Freeze, inline and optimise a model that is only to be run.

    It takes any module that was loaded, and leaves functions with no graphs or regions. Variables that nothing
    writes become constants; the others stay, as do tables and initializers. Batch norms, scales and biases are
    folded into weights. `strip-guards` removes `tf.Assert` and `tf.CheckNumerics`, and `carry-shifts` is
    that of `tf-fold-scales`.
    """
    strip = f"func.func(tf-strip-training-ops{{strip-guards={str(strip_guards).lower()}}})"
    scales = spell_pass("tf-fold-scales", carry_shifts=carry_shifts)
    fold = f"func.func(tf-simplify-for-inference,{scales},tf-simplify-for-inference,cse)"
    # A variable that only a dead branch writes, or that is only written back, is frozen the second time.
    return ",".join([_LIFT, strip, _FREEZE, "func.func(tf-drop-write-backs)", _FREEZE, fold, _OUTLINE])
