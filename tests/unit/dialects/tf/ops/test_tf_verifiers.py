"""The verifiers of the tf dialect: that they accept what runs and crash on nothing."""

import random

from blurred_cases import blurred_function, recorded_calls

from tfx_opt.dialects.tf.verifiers import registry
from tfx_opt.ir import DiagnosticError, TensorType
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.signature import check_signature

CALLS = recorded_calls()


def test_every_check_is_for_an_op_of_the_table():
    tables = [registry.TYPE_CHECKS, registry.CONSTANT_CHECKS, registry.REGION_CHECKS, registry.SYMBOL_CHECKS]
    assert all(spec_for(name).registered for table in tables for name in table.names())
    assert set(registry.TYPE_CHECKS.names()).isdisjoint(registry.CONSTANT_CHECKS.names())


def refusal(op):
    """What the op's own checks say, given that its signature is in order."""
    try:
        check_signature(op)
    except DiagnosticError:
        return None
    try:
        with handling_diagnostics(lambda warning: None):
            op.spec.verify_types(op)
    except DiagnosticError as error:
        return error.diagnostics[0].message
    return None


def checked_ops(chance, blur):
    for name, calls in CALLS.items():
        if spec_for(f"tf.{name}").verify_types:
            for case, dtypes, shapes in calls:
                yield case, blurred_function("main", case, dtypes, chance, blur).body.last.previous, shapes


def test_a_call_that_tensorflow_ran_is_accepted():
    refused = {}
    for case, op, shapes in checked_ops(random.Random(0), 0.2):
        for result, shape in zip(op.results, shapes):
            result.set_type(result.type.with_shape(shape))
        # The kernels for biases take a matrix in NCHW, which TensorFlow's dialect refuses.
        if (message := refusal(op)) and "rank at least three with `NCHW`" not in message:
            refused[repr(case)] = message
    assert refused == {}


def test_wrong_shapes_give_diagnostics_and_nothing_else():
    chance, refusals = random.Random(0), 0
    shapes = [None, (), (0,), (2,), (-1,), (2, 2), (0, 2), (1, 2, 3), (2, 0, 0, 0), (2**40,)]
    for _, op, _ in checked_ops(chance, 0.2):
        for value in chance.choices([*op.operands, *op.results], k=2):
            value.set_type(TensorType(chance.choice(shapes), value.type.element))
        refusals += refusal(op) is not None
    assert refusals > 300
