import random

import numpy as np
import pytest
from random_bef import FAILED, random_program, to_program

from tfx_opt import DiagnosticError
from tfx_opt.dialects.tfrt.execution.binding import bef_kernel
from tfx_opt.dialects.tfrt.execution.entries import FEEDS, INITIALIZERS, run_entry
from tfx_opt.dialects.tfrt.execution.executor import MAX_DEPTH, Executor
from tfx_opt.dialects.tfrt.execution.state import Chain, Context, Error
from tfx_opt.ir.diagnostics import handling_diagnostics

COUNT_DOWN = """func.func @f(%n: i32) -> i32 {
  %zero = tfrt.constant.i32 0
  %done = tfrt.equal.i32 %n, %zero
  %sum = tfrt.cond %done @same @deeper(%n) : (i32) -> i32
  tfrt.return %sum : i32
}
func.func @same(%n: i32) -> i32 { tfrt.return %n : i32 }
func.func @deeper(%n: i32) -> i32 {
  %step = tfrt.constant.i32 -1
  %next = tfrt.add.i32 %n, %step
  %rest = tfrt.call @f(%next) : (i32) -> i32
  %sum = tfrt.add.i32 %rest, %n
  tfrt.return %sum : i32
}"""


def results_of(program, name, *numbers, **options):
    with handling_diagnostics(lambda _: None):
        return Executor(program, **options).call(program.named[name], list(map(np.int32, numbers)))


@pytest.mark.parametrize("seed", range(40))
def test_any_order_of_ready_kernels_gives_the_right_results(seed):
    rng, (text, model) = random.Random(seed), random_program(seed)
    program = to_program(text, strip=seed % 2)
    for x, y in [(5, 0), (-(2**31), -1), (rng.randint(-99, 99), rng.randint(-9, 9))]:
        for order in ({}, {"pick": lambda ready: ready.pop(rng.randrange(len(ready)))}):
            results = results_of(program, "f2", x, y, **order)
            assert tuple([FAILED if isinstance(each, Error) else each for each in results]) == model(x, y)


def test_recursion_does_not_use_pythons_stack_and_has_a_limit():
    program = to_program(COUNT_DOWN)
    assert results_of(program, "f", 4000) == [4000 * 4001 // 2]
    with pytest.raises(DiagnosticError, match=f"nested more than {MAX_DEPTH} deep"):
        results_of(program, "f", -1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"my.unknown"() : () -> ()', "unknown kernel name 'my.unknown'"),
        ('"tfrt.minus.i32"(%n) : (i32) -> ()', "takes 2 operands, but is given 1"),
        ('"tfrt_test.unique_loc"() : () -> ()', "requires the attribute 'name'"),
        ('"tfrt_test.async_constant.i32"() {value = 1} : () -> ()', "needs a number of type 'i32'"),
        ('"tfrt_test.fail"() {callee = @f} : () -> ()', "takes 0 functions or regions, but is given 1"),
    ],
)
def test_a_kernel_that_cannot_be_bound_is_refused_before_anything_runs(line, message):
    with pytest.raises(DiagnosticError, match=message):
        Executor(to_program(f"func.func @f(%n: i32) {{\n{line}\ntfrt.return\n}}"))


@pytest.mark.parametrize(
    ("name", "message"),
    [("tfrt.minus.i64", "cannot take a value of class int32"), ("tfrt_test.multi_arg_result", "gives 2 results")],
)
def test_a_kernel_of_other_types_gives_an_error_value(name, message):
    text = f'func.func @f(%n: i32) -> i32 {{ %0 = "{name}"(%n, %n) : (i32, i32) -> i32 tfrt.return %0 : i32 }}'
    assert message in results_of(to_program(text), "f", 1)[0].message


def test_another_dialect_brings_kernels_inputs_and_initializers():
    FEEDS.add("!scaling.array", lambda array: array)
    INITIALIZERS.add("scaling_init", 0)

    @bef_kernel("scaling.set")
    def set_scale(context: Context, after: Chain, *, scale: np.float32) -> None:
        context.run.shared(dict)["scale"] = scale

    @bef_kernel("scaling.apply")
    def apply_scale(context: Context, x: np.ndarray) -> np.ndarray:
        return x * context.run.shared(dict)["scale"]

    program = to_program("""
    func.func @serve(%in: !tfrt.chain, %x: !scaling.array) -> (!tfrt.chain, !scaling.array) {
      %y = "scaling.apply"(%x) : (!scaling.array) -> !scaling.array
      tfrt.return %in, %y : !tfrt.chain, !scaling.array
    }
    func.func @scaling_init(%in: !tfrt.chain) {
      "scaling.set"(%in) {scale = 2.5 : f32} : (!tfrt.chain) -> ()
      tfrt.return
    }""")
    (result,) = run_entry(Executor(program), program, None, {"in0": np.array([2, 4], np.float32)})
    assert result.tolist() == [5, 10]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [({}, "is missing"), ({"in0": np.array(2**40)}, "cannot hold"), ({"in0": np.ones(2)}, "must be a scalar")],
)
def test_an_input_that_does_not_fit_is_refused(inputs, message):
    program = to_program(COUNT_DOWN)
    with pytest.raises(DiagnosticError, match=message):
        run_entry(Executor(program), program, "f", inputs)
