"""On graphs whose branches share ops, coarsening keeps the results with `safe`, and otherwise warns if it may not."""

import random

import numpy as np
import pytest

from tfx_opt import parse, run, run_pipeline
from tfx_opt.ir.diagnostics import handling_diagnostics

F, HANDLE = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"


class BranchingGraph:
    """Any op may use what is computed outside its branch. Each write has a variable of its own, so none race."""

    def __init__(self, seed):
        self.random, self.lines, self.writes = random.Random(seed), [], []
        result = self.block(["%x"], depth=0)
        controls = [control for control in self.writes if self.random.random() < 0.6]
        handles = "".join(f", %v{index}: {HANDLE}" for index in range(len(self.writes)))
        types = ", ".join([F, *["!tf_executor.control"] * len(controls)])
        nodes = "\n".join(self.lines)
        self.text = f"""func.func @main(%x: {F}, %p0: tensor<i1>, %p1: tensor<i1>{handles}) -> {F} {{
            %y = tf_executor.graph {{
              {nodes}
              tf_executor.fetch {", ".join([result, *controls])} : {types}
            }}
            return %y : {F}
        }}"""

    def node(self, count, text):
        name = f"%n{len(self.lines)}"
        self.lines.append(f"{name}:{count} = tf_executor.{text}")
        return [f"{name}#{index}" for index in range(count)]

    def add(self, x, y):
        return self.node(2, f'island wraps "tf.AddV2"({x}, {y}) : ({F}, {F}) -> {F}')[0]

    def block(self, visible, depth):
        last = visible[-1]
        for _ in range(self.random.randint(1, 3)):
            draw, x, y = self.random.random(), self.random.choice(visible), self.random.choice(visible)
            if draw < 0.4 and depth < 2:
                *sides, _ = self.node(3, f"Switch {x}, %p{depth} : {F}")
                ends = [self.block([*visible, side], depth + 1) for side in sides]
                visible = [*visible, self.node(3, f"Merge {', '.join(ends)} : {F}")[0]]
            elif draw < 0.55:
                write = f'"tf.AssignVariableOp"(%v{len(self.writes)}, {x}) : ({HANDLE}, {F}) -> ()'
                self.writes += self.node(1, f"island wraps {write}")
            else:
                visible = [*visible, self.add(x, y)]
        return self.add(last, visible[-1])

    def outcomes(self, module):
        variables = [np.float32(0)] * len(self.writes)
        runs = [run(module, [np.float32(1), np.bool_(p), np.bool_(q), *variables]) for p in (0, 1) for q in (0, 1)]
        return [[float(value) for value in (*outcome.results, *outcome.variables.values())] for outcome in runs]


@pytest.mark.parametrize("safe", [False, True])
def test_results_are_kept_unless_there_is_a_warning(safe):
    silent = 0
    for seed in range(40):
        graph, warnings = BranchingGraph(seed), []
        module = parse(graph.text)
        expected = graph.outcomes(module)
        with handling_diagnostics(warnings.append):
            run_pipeline(module, "tf-executor-island-coarsening", safe=safe)
        if not warnings:
            assert graph.outcomes(module) == expected, graph.text
            silent += 1
    assert silent == 40 if safe else 10 < silent < 35
