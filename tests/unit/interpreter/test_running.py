import io

import ml_dtypes
import numpy as np
import pytest
from random_graphs import FLAVOURS, random_graph

from tfx_opt import DiagnosticError, parse, run
from tfx_opt.interpreter.archives import Archive, write_archive
from tfx_opt.kernels.values import has_type

HANDLE = "tensor<!tf_type.resource<tensor<2xf32>>>"


def module(text):
    return parse(text.replace(" T", " tensor<i32>").replace("(T", "(tensor<i32>"), filename="in.mlir")


def identity(type):
    return parse(f"func.func @main(%x: {type}) -> {type} {{ return %x : {type} }}")


def numbers(text, *inputs, **options):
    return [result.tolist() for result in run(module(text), inputs, **options).results]


HELPERS = """
    func.func private @negate(%x: T) -> T { %y = "tf.Neg"(%x) : (T) -> T  return %y : T }
    func.func private @square(%x: T) -> T { %y = "tf.Square"(%x) : (T) -> T  return %y : T }
    func.func private @small(%x: T) -> tensor<i1> {
      %limit = "tf.Const"() {value = dense<100> : T} : () -> T
      %y = "tf.Less"(%x, %limit) : (T, T) -> tensor<i1>
      return %y : tensor<i1>
    }
"""


@pytest.mark.parametrize(
    ("op", "x", "expected"),
    [
        ('"tf.If"(%x, %x) {then_branch = @negate, else_branch = @square, is_stateless = true} : (T, T)', 3, -3),
        ('"tf.Case"(%x, %x) {branches = [@square, @negate, @square], is_stateless = true} : (T, T)', 1, -1),
        ('"tf.Case"(%x, %x) {branches = [@negate, @square], is_stateless = true} : (T, T)', -4, 16),
        ('"tf.While"(%x) {cond = @small, body = @square, is_stateless = true} : (T)', 3, 6561),
        ('"tf.While"(%x) {cond = @small, body = @square, is_stateless = true} : (T)', 100, 100),
        ("func.call @negate(%x) : (T)", 2, -2),
        ('"tf.LegacyCall"(%x) {f = @negate} : (T)', 2, -2),
        ('"tf.PartitionedCall"(%x) {f = @negate} : (T)', 2, -2),
        ('"tf.TPUPartitionedCall"(%x, %x) {f = @negate} : (T, T)', 2, -2),
        ('"tf_device.cluster_func"(%x) {func = @negate} : (T)', 2, -2),
        ('"tf_device.launch_func"(%x) {func = @negate, device = "gpu"} : (T)', 2, -2),
    ],
)
def test_ops_that_call_functions(op, x, expected):
    assert numbers(f"func.func @main(%x: T) -> T {{ %y = {op} -> T return %y : T }} {HELPERS}", x) == [expected]


def test_the_condition_of_a_while_region_may_yield_the_variables():
    text = """func.func @main(%x: T) -> T {
      %y = "tf.WhileRegion"(%x) ({ ^bb0(%a: T):
        %go = func.call @small(%a) : (T) -> tensor<i1>
        "tf.Yield"(%go, %a) : (tensor<i1>, T) -> ()
      }, { ^bb0(%a: T):
        %b = "tf.AddV2"(%x, %a) : (T, T) -> T
        "tf.Yield"(%b) : (T) -> ()
      }) {is_stateless = true} : (T) -> T
      return %y : T
    }"""
    assert numbers(text + HELPERS, 30) == [120]


def test_replicas_get_their_own_and_the_packed_operands():
    text = """func.func @main(%a: T, %b: T, %c: T) -> (T, T, T, T) {
      %r:4 = tf_device.replicate([%a, %b] as %own: T, %c as %shared: T) {n = 2 : i32} {
        %d = "tf.Sub"(%own, %shared) : (T, T) -> T
        tf_device.return %d, %own : T, T
      }
      return %r#0, %r#1, %r#2, %r#3 : T, T, T, T
    }"""
    assert numbers(text, 10, 20, 1) == [9, 19, 10, 20]


def test_blocks_and_scalars():
    text = """func.func @main(%x: T) -> i32 {
      %n = tensor.extract %x[] : T
      %one = arith.constant 1 : i32
      cf.br ^test(%n, %one : i32, i32)
    ^test(%i: i32, %product: i32):
      %go = arith.cmpi sgt, %i, %one : i32
      cf.cond_br %go, ^step, ^end
    ^step:
      %j = arith.subi %i, %one : i32
      %more = arith.muli %product, %i : i32
      cf.br ^test(%j, %more : i32, i32)
    ^end:
      cf.switch %product : i32, [default: ^out(%product : i32), 6: ^out(%n : i32)]
    ^out(%result: i32):
      return %result : i32
    }"""
    assert [numbers(text, x) for x in (5, 3, -2)] == [[120], [3], [1]]


def test_variables_are_given_and_returned_by_value():
    program = parse(f"""func.func @main(%v: {HANDLE}) {{
      %w = "tf.VarHandleOp"() {{container = "", shared_name = "w"}} : () -> {HANDLE}
      %step = "tf.ReadVariableOp"(%w) : ({HANDLE}) -> tensor<2xf32>
      "tf.AssignAddVariableOp"(%v, %step) : ({HANDLE}, tensor<2xf32>) -> ()
      return
    }}""")
    start = np.float32([1, 2])
    variables = run(program, {"in0": start, "w": [10, 20]}).variables
    assert {name: value.tolist() for name, value in variables.items()} == {"in0": [11, 22], "w": [10, 20]}
    assert start.tolist() == [1, 2]
    with pytest.raises(DiagnosticError, match="reads the uninitialized variable 'w'"):
        run(program, [start])


def test_inputs_are_found_by_feed_node_or_position():
    program = module("""func.func @main(%a: T, %b: T) -> (T, T, T, T)
        attributes {tf.entry_function = {inputs = "first:0,second"}} {
      %c = "tf.Placeholder"() : () -> T loc("scope/third")
      %d = "tf.PlaceholderWithDefault"(%a) : (T) -> T loc("fourth")
      return %a, %b, %c, %d : T, T, T, T
    }""")
    inputs = {"first": 1, "in1": 2, "scope/third": 3, "unrelated": "text"}
    assert run(program, inputs).results == [1, 2, 3, 1]
    assert run(program, inputs | {"fourth": 4}).results == [1, 2, 3, 4]
    with pytest.raises(DiagnosticError, match=r"in.mlir:3:.* the input 'scope/third' or 'in2', .* has no value"):
        run(program, [1, 2])


def test_initializers_run_first():
    program = parse(f"""module attributes {{tf_saved_model.semantics}} {{
      "tf_saved_model.session_initializer"() {{initializers = [@restore]}} : () -> ()
      func.func @restore() attributes {{tf_saved_model.exported_names = ["restore"]}} {{
        %w = "tf.VarHandleOp"() {{container = "", shared_name = "w"}} : () -> {HANDLE}
        %c = "tf.Const"() {{value = dense<7.0> : tensor<2xf32>}} : () -> tensor<2xf32>
        "tf.AssignVariableOp"(%w, %c) : ({HANDLE}, tensor<2xf32>) -> ()
        return
      }}
      func.func @serve() -> (tensor<2xf32> {{tf_saved_model.index_path = []}})
          attributes {{tf_saved_model.exported_names = ["serve"]}} {{
        %w = "tf.VarHandleOp"() {{container = "", shared_name = "w"}} : () -> {HANDLE}
        %y = "tf.ReadVariableOp"(%w) : ({HANDLE}) -> tensor<2xf32>
        return %y : tensor<2xf32>
      }}
    }}""")
    assert run(program).results[0].tolist() == [7, 7]
    assert run(program, {"w": [1, 2]}).results[0].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.array(["1", "2"]), r"is 'tensor<2x!tf_type.string>', but must be 'tensor<2xi32>'"),
        (np.zeros(3, np.int32), r"is 'tensor<3xi32>', but must be 'tensor<2xi32>'"),
        ([0.5, 1.5], "'i32' cannot hold 0.5"),
        ([1, 2**40], "cannot use the input 'in0'"),
        (np.array([None, None]), "must hold bytes"),
    ],
)
def test_an_input_must_fit(given, message):
    with pytest.raises(DiagnosticError, match=message):
        run(identity("tensor<2xi32>"), [given])


def test_made_up_inputs_are_small_and_repeatable():
    program = identity("tensor<?x3xf32>")
    first, again, other = (run(program, seed=seed).results[0] for seed in (1, 1, 2))
    assert first.shape == (2, 3) and np.array_equal(first, again) and not np.array_equal(first, other)
    with pytest.raises(DiagnosticError, match=r"the rank of 'tensor<\*xf32>' is unknown"):
        run(identity("tensor<*xf32>"))


@pytest.mark.parametrize("rows", [1, 2])
def test_made_up_integers_are_safe_indices(rows):
    program = parse(f"""func.func @main(%table: tensor<{rows}xf32>, %i: tensor<50xi32>) -> tensor<50xf32> {{
      %y = "tf.Gather"(%table, %i) : (tensor<{rows}xf32>, tensor<50xi32>) -> tensor<50xf32>
      return %y : tensor<50xf32>
    }}""")
    assert len(set(run(program).results[0].tolist())) == rows


def test_endless_recursion_is_an_error():
    with pytest.raises(DiagnosticError, match=r"in.mlir:1:.* nests calls too deeply"):
        numbers("func.func @main(%x: T) -> T { %y = func.call @main(%x) : (T) -> T return %y : T }", 1)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_every_value_can_be_observed(flavour):
    program, seen = parse(random_graph(0, flavour)), {}
    outcome = run(program, observe=seen.__setitem__)
    main = program.body.first
    assert all(has_type(computed, value.type) for value, computed in seen.items())
    assert all(argument in seen for argument in main.arguments)
    assert [seen[value].tolist() for value in main.body.terminator.operands] == [r.tolist() for r in outcome.results]


@pytest.mark.parametrize(
    ("type", "array"),
    [
        ("tensor<2xbf16>", np.array([1.5, -3], ml_dtypes.bfloat16)),
        ("tensor<2x!tf_type.string>", np.array([b"a", b"\xffb"], object)),
        ("tensor<2xi1>", np.array([True, False])),
    ],
)
def test_an_archive_gives_back_what_was_saved(type, array):
    write_archive(file := io.BytesIO(), {"in0": array, "file": array})
    (result,) = run(identity(type), Archive(file.getvalue(), "x.npz")).results
    assert result.dtype == array.dtype and result.tolist() == array.tolist()


def test_an_archive_never_unpickles():
    np.savez(file := io.BytesIO(), in0=np.array([{}, {}]), in1=np.int32(1))
    archive = Archive(file.getvalue(), "x.npz")
    assert archive["in1"] == 1
    with pytest.raises(DiagnosticError, match="cannot read the array 'in0'"):
        archive["in0"]
