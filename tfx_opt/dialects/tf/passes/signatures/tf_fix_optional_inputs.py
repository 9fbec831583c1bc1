from __future__ import annotations

from tfx_opt.analysis.nodes import is_optional_feed, name_of
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass


@function_pass("tf-fix-optional-inputs")
def fix_optional_inputs(function: Func) -> None:
    """Make each `tf.PlaceholderWithDefault` its default, with a warning: TFLite and HLO have no optional inputs."""
    for op in [op for op in function.walk() if is_optional_feed(op)]:
        name = name_of(op) or "NAME"
        advice = f"--bind {name}=VALUE gives it another, and --new-input {name} makes it an input"
        op.advise(f"the optional input '{name}' keeps its default in the converted model; {advice}")
        op.replace_with(Builder.before(op).op("tf.Identity", op.operands, op.result_types))
