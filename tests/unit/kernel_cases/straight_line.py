"""Running a few ops written as text, one after another."""

from tfx_opt.api import parse
from tfx_opt.kernels.evaluation import evaluate
from tfx_opt.kernels.state import RunState


def run_ops(text, state=None):
    """The results of the last op."""
    state, values, results = state or RunState(), {}, []
    for op in parse(f"func.func @main() {{\n{text}\nreturn\n}}").walk():
        if op.name.startswith("tf."):
            results = evaluate(op, [values[operand] for operand in op.operands], state)
            values.update(zip(op.results, results))
    return results


def constant(name, value, type):
    return f'%{name} = "tf.Const"() {{value = dense<{value}> : tensor<{type}>}} : () -> tensor<{type}>\n'
