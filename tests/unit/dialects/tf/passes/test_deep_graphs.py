"""Real graphs are far deeper than Python's stack."""

import sys

import tfx_opt


def chain(length):
    islands = [
        f'%v{i + 1}, %c{i} = tf_executor.island wraps "tf.Sin"(%v{i}) : (tensor<f32>) -> tensor<f32>'
        for i in range(length)
    ]
    graph = "\n".join([*islands, f"tf_executor.fetch %v{length} : tensor<f32>"])
    body = f"%y = tf_executor.graph {{ {graph} }} return %y : tensor<f32>"
    return f"func.func @f(%v0: tensor<f32>) -> tensor<f32> {{ {body} }}"


def test_a_long_chain_goes_there_and_back():
    module = tfx_opt.parse(chain(3 * sys.getrecursionlimit()))
    before = tfx_opt.to_text(module)
    tfx_opt.run_pipeline(
        module,
        "tf-executor-graph-pruning,tf-executor-island-coarsening,tf-executor-to-functional-conversion,symbol-dce,"
        "tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op,tf-verify-for-export,strip-debuginfo",
    )
    assert tfx_opt.to_text(module) == before
