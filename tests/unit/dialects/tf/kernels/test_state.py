"""Kernels whose behaviour shows only over several ops: variables, containers, random streams and printing."""

import numpy as np
import pytest
from kernel_cases.straight_line import constant, run_ops

from tfx_opt.kernels import KernelError
from tfx_opt.kernels.state import RunState

HANDLE, VARIANT = "tensor<!tf_type.resource>", "tensor<!tf_type.variant>"
VARIABLE = "tensor<!tf_type.resource<tensor<2xf32>>>"
PAIR, INT, FLOW = "tensor<2xf32>", "tensor<i32>", "tensor<f32>"
CONSTANTS = "".join(
    [constant("x", "[1.0, 2.0]", "2xf32"), constant("y", "[10.0, 20.0]", "2xf32"), constant("one", 1, "i32")]
)


def handle(name, shared_name):
    return f'%{name} = "tf.VarHandleOp"() {{container = "", shared_name = "{shared_name}"}} : () -> {VARIABLE}\n'


def write_then_read(first_name, second_name):
    return run_ops(f"""{CONSTANTS} {handle("a", first_name)} {handle("b", second_name)}
        "tf.AssignVariableOp"(%a, %x) : ({VARIABLE}, {PAIR}) -> ()
        %0 = "tf.ReadVariableOp"(%b) : ({VARIABLE}) -> {PAIR}
        "tf.AssignAddVariableOp"(%b, %y) : ({VARIABLE}, {PAIR}) -> ()
        %1 = "tf.ReadVariableOp"(%a) : ({VARIABLE}) -> {PAIR}
        %2:2 = "tf.IdentityN"(%0, %1) : ({PAIR}, {PAIR}) -> ({PAIR}, {PAIR})""")


def test_handles_of_one_name_share_a_variable_and_a_read_keeps_its_value():
    assert np.array_equal(write_then_read("v", "v"), [[1, 2], [11, 22]])


@pytest.mark.parametrize("names", [("v", "w"), ["cd2c89b7-88b7-44c8-ad83-06c2a9158347"] * 2])
def test_other_handles_do_not(names):
    with pytest.raises(KernelError, match="uninitialized variable"):
        write_then_read(*names)


def gather_from_variable(batch_dims):
    return run_ops(f"""{CONSTANTS} {handle("a", "v")} {constant("rows", "[1]", "1xi32")}
        "tf.AssignVariableOp"(%a, %x) : ({VARIABLE}, {PAIR}) -> ()
        "tf.ResourceGather"(%a, %rows) {{batch_dims = {batch_dims}}} : ({VARIABLE}, tensor<1xi32>) -> tensor<*xf32>""")


def test_a_gather_from_a_variable_refuses_negative_batch_dims_as_tensorflow_does():
    assert gather_from_variable(0)[0].tolist() == [2]
    with pytest.raises(KernelError, match="negative batch_dims"):
        gather_from_variable(-1)


def test_a_legacy_variable_stands_for_its_value():
    ref = "tensor<2x!tf_type.f32ref>"
    variable = f'"tf.VariableV2"() {{container = "", shared_name = "", shape = #tf_type.shape<2>}} : () -> {ref}'
    state = RunState()
    (result,) = run_ops(
        f"""{CONSTANTS}
        %v = {variable} loc(fused["VariableV2:", "v"])
        %w = {variable} loc(fused["VariableV2:", "w"])
        %0 = "tf.Assign"(%v, %x) : ({ref}, {PAIR}) -> {ref}
        %1 = "tf.Assign"(%w, %y) : ({ref}, {PAIR}) -> {ref}
        %2 = "tf.Identity"(%v) : ({ref}) -> {PAIR}
        %3 = "tf.AssignAdd"(%0, %w) : ({ref}, {ref}) -> {ref}
        %4 = "tf.Mul"(%2, %v) : ({PAIR}, {ref}) -> {PAIR}""",
        state,
    )
    assert result.tolist() == [11, 44]
    assert list(state.variables) == [("", "v"), ("", "w")]


def test_a_stack_gives_back_the_last_item_first():
    pushes = f"""{CONSTANTS} {constant("size", 2, "i32")}
        %s = "tf.StackV2"(%size) {{elem_type = f32}} : ({INT}) -> {HANDLE}
        %0 = "tf.StackPushV2"(%s, %x) : ({HANDLE}, {PAIR}) -> {PAIR}
        %1 = "tf.StackPushV2"(%s, %y) : ({HANDLE}, {PAIR}) -> {PAIR}
    """
    pop = f'"tf.StackPopV2"(%s) : ({HANDLE}) -> {PAIR}\n'
    assert run_ops(pushes + pop)[0].tolist() == [10, 20]
    assert run_ops(pushes + pop * 2)[0].tolist() == [1, 2]
    with pytest.raises(KernelError, match="empty stack"):
        run_ops(pushes + pop * 3)


def write_to(array, item):
    return f'"tf.TensorArrayWriteV3"(%{array}, %one, %{item}, %f) : ({HANDLE}, {INT}, {PAIR}, {FLOW}) -> {FLOW}\n'


NEW_ARRAY = f"""{CONSTANTS} {constant("rows", "[1, 0]", "2xi32")}
    %a, %f = "tf.TensorArrayV3"(%one) {{dtype = f32, dynamic_size = true}} : ({INT}) -> ({HANDLE}, {FLOW})
    {write_to("a", "x")}"""


def test_a_tensor_array_grows_and_takes_one_write_to_an_element():
    gather = f'"tf.TensorArrayGatherV3"(%a, %rows, %f) : ({HANDLE}, tensor<2xi32>, {FLOW}) -> tensor<*xf32>'
    assert run_ops(NEW_ARRAY + gather)[0].tolist() == [[1, 2], [0, 0]]
    with pytest.raises(KernelError, match="a second time"):
        run_ops(NEW_ARRAY + write_to("a", "y"))


def test_a_gradient_array_adds_up_its_writes():
    gradient = f'"tf.TensorArrayGradV3"(%a, %f) {{source = "s"}} : ({HANDLE}, {FLOW}) -> ({HANDLE}, {FLOW})'
    (total,) = run_ops(f"""{NEW_ARRAY}
        %g, %0 = {gradient} {write_to("g", "y")}
        %h, %1 = {gradient} {write_to("h", "y")}
        "tf.TensorArrayReadV3"(%g, %one, %f) : ({HANDLE}, {INT}, {FLOW}) -> {PAIR}""")
    assert total.tolist() == [20, 40]


def test_a_tensor_array_splits_and_concatenates():
    joined, lengths = run_ops(f"""{CONSTANTS} {constant("lengths", "[0, 2]", "2xi64")}
        %a, %f = "tf.TensorArrayV3"(%one) {{dtype = f32, dynamic_size = true}} : ({INT}) -> ({HANDLE}, {FLOW})
        "tf.TensorArraySplitV3"(%a, %x, %lengths, %f) : ({HANDLE}, {PAIR}, tensor<2xi64>, {FLOW}) -> {FLOW}
        "tf.TensorArrayConcatV3"(%a, %f) : ({HANDLE}, {FLOW}) -> (tensor<?xf32>, tensor<?xi64>)""")
    assert (joined.tolist(), lengths.tolist()) == ([1, 2], [0, 2])


def test_an_optional_holds_its_components():
    get = f'"tf.OptionalGetValue"(%o) : ({VARIANT}) -> ({PAIR}, {INT})'
    pair, one = run_ops(f'{CONSTANTS} %o = "tf.OptionalFromValue"(%x, %one) : ({PAIR}, {INT}) -> {VARIANT} {get}')
    assert (pair.tolist(), one) == ([1, 2], 1)
    with pytest.raises(KernelError, match="no value"):
        run_ops(f'%o = "tf.OptionalNone"() : () -> {VARIANT} {get}')


def draw(state):
    text = constant("n", 4, "1xi32") + '"tf.RandomUniform"(%n) : (tensor<1xi32>) -> tensor<4xf32>'
    return run_ops(text, state)[0].tolist()


def test_random_ops_follow_the_seed_of_the_run():
    state, frozen = RunState(seed=1), RunState(seed=1, advance_random=False)
    first = draw(state)
    assert draw(state) != first != draw(RunState(seed=2))
    assert draw(frozen) == first == draw(frozen)


def test_a_shuffle_is_a_permutation():
    rows = list(range(20))
    (shuffled,) = run_ops(constant("x", rows, "20xi32") + '"tf.RandomShuffle"(%x) : (tensor<20xi32>) -> tensor<20xi32>')
    assert sorted(shuffled) == rows != shuffled.tolist()


def test_printing_goes_to_the_state():
    state, text = RunState(), "tensor<!tf_type.string>"
    run_ops(
        f"""{CONSTANTS}
        %0 = "tf.StringFormat"(%x) {{template = "x is %s"}} : ({PAIR}) -> {text}
        "tf.PrintV2"(%0) : ({text}) -> ()""",
        state,
    )
    assert state.printed == ["x is [1 2]\n"]
