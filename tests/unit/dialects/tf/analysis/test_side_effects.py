import itertools
import random

import pytest

from tfx_opt import parse
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects

HANDLE = "tensor<!tf_type.resource<tensor<f32>>>"
PARAMETERS = f"%a: {HANDLE}, %b: {HANDLE}, %x: tensor<f32>"


def read(handle):
    return f'"tf.ReadVariableOp"({handle}) : ({HANDLE}) -> tensor<f32>'


def write(handle):
    return f'"tf.AssignVariableOp"({handle}, %x) : ({HANDLE}, tensor<f32>) -> ()'


def opened(result, name):
    return f'{result} = "tf.VarHandleOp"() {{shared_name = "{name}"}} : () -> {HANDLE}'


def function(name, *lines):
    return "\n".join([f"func.func @{name}({PARAMETERS}) {{", *lines, "return", "}\n"])


def call(name, first, second):
    return f"func.call @{name}({first}, {second}, %x) : ({HANDLE}, {HANDLE}, tensor<f32>) -> ()"


def ordered_pairs(module, index=0):
    effects, ops = SideEffects(module), module.body.ops[index].body.ops
    return {(ops.index(earlier), ops.index(op)) for op in ops for earlier in effects.predecessors(op)}


def test_each_ordering_has_a_reason():
    module = parse(function("f", opened("%v", "count"), read("%v"), write("%v"), '"tf.Mystery"() : () -> ()'))
    effects = SideEffects(module)
    _, load, store, mystery, _ = module.body.first.body.ops
    assert [str(reason) for reason in effects.reasons(load, store)] == [
        "tf.AssignVariableOp writes the resource 'count' after tf.ReadVariableOp reads the resource 'count'"
    ]
    assert [str(reason) for reason in effects.reasons(store, mystery)] == [
        "tf.Mystery may do anything after tf.AssignVariableOp writes the resource 'count'"
    ]
    assert effects.reasons(load, mystery) == []
    assert effects.sinks(module.body.first) == [mystery]


@pytest.mark.parametrize(("second", "expected"), [("%a", {(0, 1)}), ("%b", set())])
def test_arguments_alias_only_if_a_caller_repeats_a_handle(second, expected):
    callers = function("top", call("middle", "%a", second)) + function("middle", call("leaf", "%b", "%a"))
    assert ordered_pairs(parse(callers + function("leaf", write("%a"), read("%b"))), 2) == expected


def test_a_callee_that_opens_a_variable_by_name_is_ordered():
    caller = function("f", opened("%v", "v"), read("%v"), call("g", "%a", "%b"))
    assert ordered_pairs(parse(caller + function("g", opened("%v", "v"), write("%v")))) == {(1, 2)}


def test_a_loop_argument_stands_for_its_operand():
    loop = f""""tf.WhileRegion"(%a) ({{
      ^bb0(%c: {HANDLE}):
        %more = "tf.Const"() {{value = dense<false> : tensor<i1>}} : () -> tensor<i1>
        "tf.Yield"(%more) : (tensor<i1>) -> ()
    }}, {{
      ^bb0(%c: {HANDLE}):
        {write("%c")}
        "tf.Yield"(%c) : ({HANDLE}) -> ()
    }}) {{is_stateless = false}} : ({HANDLE}) -> {HANDLE}"""
    assert ordered_pairs(parse(function("f", loop, read("%a"), read("%b")))) == {(0, 1)}


def test_recursion_and_declarations():
    recursive = function("f", read("%a"), call("f", "%a", "%b"), call("elsewhere", "%b", "%b"))
    assert ordered_pairs(parse(f"{recursive} func.func private @elsewhere({HANDLE}, {HANDLE}, tensor<f32>)")) == {
        (0, 1),
        (1, 2),
    }


STATEMENTS = {
    **{read(handle): (handle, False) for handle in ("%a", "%b", "%any")},
    **{write(handle): (handle, True) for handle in ("%a", "%b", "%any")},
    '"tf.Mystery"() : () -> ()': ("%any", True),
    '"tf.XlaSendToHost"(%x) {key = "k"} : (tensor<f32>) -> ()': ("channel", True),
}


def conflict(first, second):
    (resource, writes), (other, other_writes) = STATEMENTS[first], STATEMENTS[second]
    overlap = resource == other or ("%any" in (resource, other) and "channel" not in (resource, other))
    return overlap and (writes or other_writes)


@pytest.mark.parametrize("seed", range(60))
def test_exactly_the_conflicts_outside_parallel_branches_are_ordered(seed):
    rng, branches = random.Random(seed), []
    for group in range(3):
        branches += [{}] * rng.randrange(4)
        branches += [{f"p{group}": str(branch)} for branch in range(seed % 3) for _ in range(rng.randrange(1, 4))]
    lines = rng.choices(list(STATEMENTS), k=len(branches))
    source = f'%any = "tf.Source"() {{is_stateless = true}} : () -> {HANDLE}'
    module = parse(
        function(
            "f", source, "tf_executor.graph {", *[f"tf_executor.island wraps {s}" for s in lines], "tf_executor.fetch }"
        )
    )
    *islands, fetch = module.body.first.body.ops[1].body.ops
    effects = SideEffects(module, dict(zip(islands, branches)))
    ancestors = {}
    for node in [*islands, fetch]:
        direct = effects.predecessors(node)
        ancestors[node] = set(direct).union(*[ancestors[earlier] for earlier in direct])
    assert ancestors[fetch] == set(islands)
    for i, j in itertools.combinations(range(len(islands)), 2):
        if branches[i].keys() == branches[j].keys() and branches[i] != branches[j]:
            assert islands[i] not in ancestors[islands[j]]
        elif conflict(lines[i], lines[j]):
            assert islands[i] in ancestors[islands[j]]
        elif not any(branches):
            assert islands[i] not in effects.predecessors(islands[j])
