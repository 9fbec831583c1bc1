from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.functionalize import functionalize_control_flow
from tfx_opt.pipeline import module_pass


@module_pass("tf-functionalize-control-flow")
def functionalize(module: Module) -> None:
    """Turn TensorFlow v1 control flow into `tf.If`, `tf.Case` and `tf.While`, so that graphs hold only islands.

    Switch and Merge nodes become branches, and frames become loops, nested to any depth. In a graph with fetches,
    the branches and loops that no fetch needs are removed. Dataflow that has no such form, such as a fetch of a
    value that can be dead, is an error.
    """
    functionalize_control_flow(module)
