import random

import pytest
from random_graphs import check_on_random_graphs

from tfx_opt import DiagnosticError, SemanticsError, check_pipeline, parse, to_text
from tfx_opt.ir.diagnostics import handling_diagnostics

PASS = "tf-functionalize-control-flow"


@pytest.mark.parametrize("unranked", [False, True])
@pytest.mark.parametrize("before", ["", "tf-executor-island-coarsening"])
def test_random_graphs_can_then_be_lifted(before, unranked):
    lift = f"{PASS},tf-executor-graph-pruning,tf-executor-to-functional-conversion"
    modules = check_on_random_graphs(lift, "v1", before=before, unranked=unranked, seeds=range(3))
    assert not any("tf_executor" in to_text(module) for module in modules)


def tangle(seed):
    """Switches, Merges, triggers and writes, wired with no regard for nesting. Merges mostly have a form."""
    choose, T, H = random.Random(seed), "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"
    guards = {"%x": frozenset(), "%y": frozenset()}
    lines, controls, last_write = [], [], []

    def recent():
        return choose.choice(list(guards)[-6:] if choose.random() < 0.7 else list(guards))

    for n in range(24):
        a, b, kind = recent(), recent(), choose.random()
        waits = choose.sample(controls, min(len(controls), choose.random() < 0.15))
        extra, guard = "".join(f", {name}" for name, _ in waits), guards[a].union(*[g for _, g in waits])
        if kind < 0.3:
            flag = choose.choice(["%p", "%q", "%r"])
            lines.append(f"%f{n}, %t{n}, %c{n} = tf_executor.Switch {a}, {flag}{extra} : {T}")
            guards |= {f"%f{n}": guard | {(flag, 0)}, f"%t{n}": guard | {(flag, 1)}}
        elif kind < 0.6:
            pairs = [(i, j) for i in guards for j in guards if len({p for p, _ in guards[i] ^ guards[j]}) == 1]
            pairs = [(i, j) for i, j in pairs if len(guards[i]) == len(guards[j])]
            if not pairs:
                continue
            a, b = choose.choice(pairs)
            lines.append(f"%v{n}, %i{n}, %c{n} = tf_executor.Merge {a}, {b}{extra} : {T}")
            lines.append(f'%w{n}, %d{n} = tf_executor.island wraps "tf.Cast"(%i{n}) : (tensor<i32>) -> {T}')
            guard = guards[f"%w{n}"] = guards[f"%v{n}"] = guards[a] & guards[b]
        elif kind < 0.75:
            write = f'"tf.AssignVariableOp"(%v, {a}) : ({H}, {T}) -> ()'
            lines.append(f"%d{n} = tf_executor.island({', '.join(last_write)}) wraps {write}")
            lines.append(f"%c{n} = tf_executor.ControlTrigger {', '.join([f'%d{n}', *last_write])}")
            last_write, guard = [f"%c{n}"], frozenset()
        else:
            lines.append(f'%v{n}, %c{n} = tf_executor.island({extra[2:]}) wraps "tf.Sub"({a}, {b}) : ({T}, {T}) -> {T}')
            guard = guards[f"%v{n}"] = guard | guards[b]
        controls.append((f"%c{n}", guard))
    live = [name for name, guard in guards.items() if not guard]
    types = ", ".join([T] * len(live))
    fetch = f"tf_executor.fetch {', '.join(live + last_write)} : {types}{', !tf_executor.control' * len(last_write)}"
    return "\n".join([
        f"func.func @main(%x: {T}, %y: {T}, %p: tensor<i1>, %q: tensor<i1>, %r: tensor<i1>, %v: {H}) -> ({types}) {{",
        f"%out:{len(live)} = tf_executor.graph {{", *lines, fetch, "}",
        f"return {', '.join(f'%out#{index}' for index in range(len(live)))} : {types}", "}",
    ])  # fmt: skip


def survives(seed):
    """False if the pass refuses the graph. It must never change a result."""
    try:
        with handling_diagnostics(lambda warning: None):
            return check_pipeline(parse(tangle(seed)), PASS, trials=12)["main"].is_complete
    except SemanticsError:
        raise
    except DiagnosticError as error:
        assert "cannot be functionalized" in str(error)
        return False


def test_unstructured_branches_keep_their_results():
    assert sum(map(survives, range(10))) >= 8
