"""Builtins give what their `tf` ops did, on our kernels. `scripts/compare_legalized.py` asks the same of TFLite's."""

import pytest
from blurred_cases import recorded_calls
from legalize_cases import FORMS, difference, expected_results, left_after, more_cases, program

import tfx_opt
from tfx_opt.dialects.tfl.rules.legalize.legalizer import LEGALIZE
from tfx_opt.dialects.tfl.rules.legalize.reasons import why_not_legal
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.session import Session
from tfx_opt.kernels.state import RunState

PIPELINE = "tfl-legalize-tf,tfl-runtime-verify"
AT_THE_LIMITS_OF_NUMBERS = ("Cast", "FloorDiv", "Pow", "Random", "Unique")
"""Their cases have NaNs, overflows or divisions by 0, on which the runtimes differ."""


def is_converted(case, dtypes, form):
    """If it is, its results must be right."""
    expected = expected_results(case, dtypes)
    if expected is None:
        return False
    module, arguments = program(case, expected, form)
    if left_after(module, PIPELINE) != []:
        return False
    given = {f"in{index}": argument for index, argument in enumerate(arguments)}
    results = Runner(module.body.ops[0], Program(module)).run(given, Session(RunState()), max_steps=1).results
    assert not any(map(difference, results, expected)), f"{case}, {form}"
    return True


@pytest.mark.parametrize("form", FORMS)
def test_the_kernels_cases_keep_their_results(form):
    converted = {
        op
        for op, calls in recorded_calls().items()
        if len(LEGALIZE.rules_for(f"tf.{op}")) > 1 and not op.startswith(AT_THE_LIMITS_OF_NUMBERS)
        for case, dtypes, _ in calls
        if is_converted(case, dtypes, form)
    }
    assert len(converted) >= 130


@pytest.mark.parametrize("op", ["TensorScatterUpdate", "NonMaxSuppressionV5", "Transpose", "Conv2D", "BatchMatMulV2"])
def test_ops_past_the_limits_of_their_builtins_keep_their_results(op):
    cases = [case for case in more_cases() if case.op == op and case.operands[0].dtype == "float32"]
    dtypes = ["int32", "float32", "int32"] if op.startswith("NonMax") else ["float32"]
    assert cases and all(is_converted(case, dtypes, "constant indices") for case in cases)


@pytest.mark.parametrize(
    ("op", "types", "reason"),
    [
        ("Cholesky", ["2x2xf32"], "TFLite has no such op"),
        ("Exp", ["2xf64"], "TFLite's EXP does not take f64, only f32"),
        ("Tan", ["2xf64"], "TFLite's SIN does not take f64, only f32"),
        ("ConcatV2", ["?xf32", "?xf32", "i32"], "TFLite needs its axis to be constant"),
        ("Pad", ["?x?x?x?x?x?xf32", "6x2xi32"], "TFLite's PAD requires that operand 0 is at most 5-D"),
        ("LookupTableFindV2", ["!tf_type.resource", "2xi64", "2xi64"], "TFLite needs its default to be one value"),
        ("ResourceGather", ["!tf_type.resource", "2xi32"], "TFLite can only read and assign a variable"),
    ],
)
def test_a_leftover_has_a_reason_and_asking_changes_nothing(op, types, reason):
    tensors = [f"tensor<{type}>" for type in types]
    names = [f"%x{index}" for index in range(len(types))]
    result = tensors[0] if "resource" not in tensors[0] else tensors[1]
    module = tfx_opt.parse(f"""func.func @main({", ".join(map("{}: {}".format, names, tensors))}) -> {result} {{
      %y = "tf.{op}"({", ".join(names)}) : ({", ".join(tensors)}) -> {result}
      return %y : {result}
    }}""")
    before = tfx_opt.to_text(module)
    (left,) = left_after(module, PIPELINE)
    assert why_not_legal(left).startswith(reason)
    assert tfx_opt.to_text(module) == before
    assert all(operand.use_count == 1 for operand in left.operands)
