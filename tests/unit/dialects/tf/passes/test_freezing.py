"""Random programs that shuffle handles through calls, branches and loops keep their results when frozen."""

import random

import pytest

from tfx_opt.api import parse, run_pipeline, to_text
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors
from tfx_opt.interpreter.running import run

PIPELINE = "tf-saved-model-optimize-global-tensors,tf-saved-model-freeze-global-tensors{allow-mutable-tensors=true}"
INT, HANDLE = "tensor<i32>", "tensor<!tf_type.resource<tensor<i32>>>"
STATE = f"{INT}, {HANDLE}, {HANDLE}"


def body(rng, handles, callees, writes):
    """Lines that mix variables into `%x`, and the values that they end with."""
    lines, x = [], "%x"
    for step in range(rng.randint(1, 4)):
        a, b, new = rng.choice(handles), rng.choice(handles), f"%v{step}"
        kind = rng.choice(["read", "read", *["write"] * writes, *["call", "if", "while"] * bool(callees)])
        if kind == "write":
            lines.append(f'"tf.AssignVariableOp"({a}, {x}) : ({HANDLE}, {INT}) -> ()')
            continue
        if kind == "read":
            lines.append(f'%r{step} = "tf.ReadVariableOp"({a}) : ({HANDLE}) -> {INT}')
            lines.append(f'{new} = "tf.Sub"(%r{step}, {x}) : ({INT}, {INT}) -> {INT}')
            x = new
            continue
        f, g = rng.choice(callees), rng.choice(callees)
        if kind == "call":
            lines.append(f"{new}:3 = func.call @{f}({x}, {a}, {b}) : ({STATE}) -> ({STATE})")
        elif kind == "if":
            branches = f"then_branch = @{f}, else_branch = @{g}, is_stateless = false"
            lines.append(f'{new}:3 = "tf.If"({x}, {x}, {a}, {b}) {{{branches}}} : ({INT}, {STATE}) -> ({STATE})')
        else:
            header = f"^bb0(%y: {INT}, %p: {HANDLE}, %q: {HANDLE}, %n: {INT}):"
            lines.append(f"""%two{step} = "tf.Const"() {{value = dense<2> : {INT}}} : () -> {INT}
                {new}:4 = "tf.WhileRegion"({x}, {a}, {b}, %two{step}) ({{ {header}
                  %more = "tf.Cast"(%n) : ({INT}) -> tensor<i1>
                  "tf.Yield"(%more) : (tensor<i1>) -> ()
                }}, {{ {header}
                  %next:3 = func.call @{f}(%y, %p, %q) : ({STATE}) -> ({STATE})
                  %half = "tf.FloorDiv"(%n, %two{step}) : ({INT}, {INT}) -> {INT}
                  "tf.Yield"(%next#0, %next#1, %next#2, %half) : ({STATE}, {INT}) -> ()
                }}) {{is_stateless = false}} : ({STATE}, {INT}) -> ({STATE}, {INT})""")
        x, handles = f"{new}#0", [*handles, f"{new}#1", f"{new}#2"]
    return "\n".join(lines), x, handles


def program(rng, writes):
    texts, callees, names = [], [], "abcd"
    for index in range(3):
        lines, x, handles = body(rng, ["%a", "%b"], callees, writes)
        texts.append(f"""func.func private @f{index}(%x: {INT}, %a: {HANDLE}, %b: {HANDLE}) -> ({STATE}) {{
            {lines}
            return {x}, {rng.choice(handles)}, {rng.choice(handles)} : {STATE} }}""")
        callees = [*callees, f"f{index}"]
    for name in names:
        attributes = f'is_mutable, sym_name = "{name}", type = {INT}, value = dense<{rng.randrange(99)}> : {INT}'
        texts.append(f'"tf_saved_model.global_tensor"() {{{attributes}}} : () -> ()')
    lines, x, _ = body(rng, [f"%{name}" for name in names], callees, writes)
    bound = ", ".join(f"%{name}: {HANDLE} {{tf_saved_model.bound_input = @{name}}}" for name in names)
    plain = f"{INT} {{tf_saved_model.index_path = []}}"
    texts.append(f"""func.func @main(%x: {plain}, {bound}) -> ({plain})
        attributes {{tf_saved_model.exported_names = ["main"]}} {{
        {lines}
        return {x} : {INT} }}""")
    return "module attributes {tf_saved_model.semantics} {\n" + "\n".join(texts) + "\n}"


@pytest.mark.parametrize("writes", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_freezing_keeps_results(seed, writes):
    module = parse(program(random.Random(seed), writes))
    run_pipeline(module, "symbol-dce")
    before = [run(module, {"in0": x}) for x in (0, 5)]
    stored = {tensor.get_str("sym_name"): tensor.value.ints()[0] for tensor in global_tensors(module)}
    run_pipeline(module, PIPELINE)
    for x, expected in zip((0, 5), before):
        actual = run(module, {"in0": x})
        assert actual.results == expected.results
        assert stored | actual.variables == expected.variables
    assert writes or "resource" not in to_text(module)
