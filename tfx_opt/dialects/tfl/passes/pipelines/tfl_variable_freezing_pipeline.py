from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass


@pipeline("tfl-variable-freezing-pipeline")
def variable_freezing_pipeline(*, enable_tflite_variables: bool = False) -> str:
    """Turn the variables that nothing writes into constants.

    With `enable-tflite-variables`, the others become handles that an initializer sets. Without it they are an error.
    """
    freeze = spell_pass("tf-saved-model-freeze-global-tensors", allow_mutable_tensors=enable_tflite_variables)
    return f"tf-saved-model-optimize-global-tensors,{freeze},unfreeze-mutable-global-tensors"
