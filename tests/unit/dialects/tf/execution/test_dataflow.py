import numpy as np
import pytest

from tfx_opt import DiagnosticError, parse, run

I32, FLAG = "tensor<i32>", "tensor<i1>"


def graph(nodes, results=1):
    """`@main(%x, %flag)`. `T` stands for the type of an integer."""
    types = ", ".join([I32] * results)
    returned = ", ".join(f"%r#{index}" for index in range(results))
    body = nodes.replace("te.", "tf_executor.").replace(" T", f" {I32}").replace("(T", f"({I32}")
    return parse(
        f"func.func @main(%x: {I32}, %flag: {FLAG}) -> ({types}) {{\n"
        f"%r:{results} = tf_executor.graph {{{body}}}\nreturn {returned} : {types}\n}}",
        filename="graph.mlir",
    )


def results(module, x=5, flag=True, **options):
    return [result.item() for result in run(module, [x, flag], **options).results]


def counting_loop(window=10, step=1):
    """Counts from 0 up to %x. The bound is the last thing to enter the frame."""
    return f"""
        %zero:2 = te.island wraps "tf.Const"() {{value = dense<0> : T}} : () -> T
        %start:2 = te.Enter %zero#0 frame "loop" parallel_iterations {window} : T
        %again:3 = te.NextIteration.Source : T
        %i:3 = te.Merge %start#0, %again#0 : T
        %bound:2 = te.Enter %in frame "loop" parallel_iterations {window} constant : T
        %less:2 = te.island wraps "tf.Less"(%i#0, %bound#0) : (T, T) -> {FLAG}
        %go:2 = te.LoopCond %less#0 : {FLAG}
        %no, %yes, %c = te.Switch %i#0, %go#0 : T
        %one:2 = te.island(%i#2) wraps "tf.Const"() {{value = dense<{step}> : T}} : () -> T
        %next:2 = te.island wraps "tf.AddV2"(%yes, %one#0) : (T, T) -> T
        te.NextIteration.Sink[%again#1] %next#0 : T
        %out:2 = te.Exit %no : T
    """


@pytest.mark.parametrize(("flag", "expected"), [(True, [-5, 1]), (False, [5, 0])])
def test_a_merge_takes_the_live_side_and_says_which(flag, expected):
    module = graph(
        """
        %no, %yes, %c = te.Switch %x, %flag : T
        %neg:2 = te.island wraps "tf.Neg"(%yes) : (T) -> T
        %m:3 = te.Merge %no, %neg#0 : T
        te.fetch %m#0, %m#1 : T, T
        """,
        results=2,
    )
    assert results(module, flag=flag) == expected


@pytest.mark.parametrize(("index", "side"), [(0, 0), (1, 1), (2, 2), (7, 2), (-1, 2)])
def test_switch_n_takes_its_last_output_for_an_index_out_of_range(index, side):
    module = graph("""
        %s:4 = te._SwitchN %x, %x of 3 : T
        %m:3 = "te.Merge"(%s#0, %s#1, %s#2) : (T, T, T) -> (T, T, !te.control)
        te.fetch %m#1 : T
    """)
    assert results(module, x=index) == [side]


def test_only_what_a_fetch_needs_runs():
    module = graph("""
        %bad = te.island wraps "tf.Unknown"() : () -> ()
        te.fetch %x : T
    """)
    assert results(module) == [5]


def test_one_dead_capture_kills_every_result_of_an_island():
    module = graph("""
        %no, %yes, %c = te.Switch %x, %flag : T
        %both:3 = te.island {
          %a = "tf.Neg"(%no) : (T) -> T
          te.yield %a, %x : T, T
        }
        te.fetch %both#1 : T
    """)
    assert results(module, flag=False) == [5]
    with pytest.raises(DiagnosticError, match=r"graph.mlir:4:.* is fetched, but its result #1 is dead"):
        results(module, flag=True)


@pytest.mark.parametrize(("node", "is_live"), [("te.ControlTrigger %dead#1", True), ("te.island(%dead#1) {}", False)])
def test_only_a_control_trigger_outlives_a_dead_control(node, is_live):
    module = graph(f"""
        %no, %yes, %c = te.Switch %x, %flag : T
        %dead:2 = te.island wraps "tf.Neg"(%no) : (T) -> T
        %after = {node}
        %y:2 = te.island(%after) wraps "tf.Neg"(%x) : (T) -> T
        %late:2 = te.island(%c) wraps "tf.Identity"(%yes) : (T) -> T
        %m:3 = te.Merge %y#0, %late#0, %dead#1 : T
        te.fetch %m#0, %after : T, !te.control
    """)
    assert results(module) == [-5 if is_live else 5]


@pytest.mark.parametrize("window", [1, 2, 10])
@pytest.mark.parametrize("bound", [0, 1, 25])
def test_a_loop_constant_reaches_every_iteration(window, bound):
    module = graph(counting_loop(window).replace("%in", "%x") + "te.fetch %out#0 : T")
    assert results(module, x=bound) == [bound]


@pytest.mark.parametrize(("flag", "expected"), [(True, [5, 0]), (False, [5, 1])])
def test_a_loop_in_a_dead_branch_has_dead_exits(flag, expected):
    nodes = "%skip, %in, %s = te.Switch %x, %flag : T" + counting_loop()
    module = graph(nodes + "%m:3 = te.Merge %out#0, %skip : T\nte.fetch %m#0, %m#1 : T, T", results=2)
    assert results(module, flag=flag) == expected


def test_an_endless_loop_stops_at_its_back_edge():
    module = graph(counting_loop(step=0).replace("%in", "%x") + "te.fetch %out#0 : T")
    with pytest.raises(DiagnosticError, match=r"NextIteration.Sink' op goes past the limit of 50 steps"):
        results(module, max_steps=50)


def test_a_value_from_another_frame_is_a_deadlock_at_its_user():
    loop = counting_loop().replace("%in", "%x").replace("te.island(%i#2)", "te.island")
    with pytest.raises(DiagnosticError, match=r"graph.mlir:12:.* is in a deadlock"):
        results(graph(loop + "te.fetch %out#0 : T"))


def test_an_exit_needs_a_frame():
    with pytest.raises(DiagnosticError, match="no Enter leads to it"):
        results(graph("%out:2 = te.Exit %x : T\nte.fetch %out#0 : T"))


def test_a_long_chain_needs_no_recursion():
    chain = [f'%v{n + 1}:2 = te.island wraps "tf.Neg"(%v{n}#0) : (T) -> T' for n in range(3000)]
    module = graph("\n".join(["%v0:2 = te.island { te.yield %x : T }", *chain, "te.fetch %v3000#0 : T"]))
    assert np.array_equal(results(module), [5])
