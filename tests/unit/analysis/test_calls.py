import random

import pytest

from tfx_opt import parse
from tfx_opt.analysis.calls import CallGraph, branches_of, callee_of
from tfx_opt.support.walks import strongly_connected_components

MODULE = """
func.func @top(%p: tensor<i1>) {
  "tf.If"(%p) {then_branch = @ping, else_branch = @leaf, is_stateless = false} : (tensor<i1>) -> ()
  return
}
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  "tf.LegacyCall"() {f = @ping} : () -> ()
  "tf.Mystery"() {nested = {f = [@leaf]}} : () -> ()
  return
}
func.func private @leaf()
"""


def names(functions):
    return [function.symbol for function in functions]


def test_call_graph():
    graph = CallGraph(parse(MODULE))
    top, ping, pong, leaf = graph.functions
    assert [sorted(names(group)) for group in graph.components()] == [["leaf"], ["ping", "pong"], ["top"]]
    assert sorted(names(graph.recursive_functions())) == ["ping", "pong"]
    assert [user.name for user in graph.users(leaf)] == ["tf.If", "tf.Mystery"]
    assert graph.users(top) == []
    assert graph.reachable_from([ping]) == [ping, pong, leaf]
    assert branches_of(top.body.first, graph.symbols) == [ping, leaf]
    assert callee_of(ping.body.first, graph.symbols) is pong
    assert callee_of(top.body.first, graph.symbols) is None


@pytest.mark.parametrize("seed", range(30))
def test_components_agree_with_reachability(seed):
    rng = random.Random(seed)
    nodes = range(10)
    edges = {node: rng.sample(nodes, rng.randrange(3)) for node in nodes}
    reach = {node: {node} for node in nodes}
    for _ in nodes:
        reach = {node: reach[node].union(*[reach[other] for other in edges[node]]) for node in nodes}
    place = {node: i for i, group in enumerate(strongly_connected_components(nodes, edges.get)) for node in group}
    for a in nodes:
        for b in reach[a]:
            assert place[b] == place[a] if a in reach[b] else place[b] < place[a]
