"""The kernels' seeded calls as functions, with some of what is known about their operands left out."""

import numpy as np
from kernel_cases import cases_by_op, recording
from kernel_cases.case import Case, Var, attribute_of

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import VARIANT, ResourceType, VariantType
from tfx_opt.ir import DYNAMIC, Builder, TensorType
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import element_type_of


def recorded_calls():
    """Each op's name, with its calls that TensorFlow ran: the case, and its result dtypes and shapes."""
    calls = {}
    for op, rows in recording.load().items():
        for number, dtypes, summaries in rows:
            if summaries is not None:
                case = cases_by_op()[op][number]
                shapes = [tuple(summary[0]) for summary in summaries][: len(dtypes)]
                calls.setdefault(op, []).append((case, dtypes, [] if "variant" in dtypes else shapes))
    return calls


def dtype_made_by(case):
    """Of a case that is an operand of another."""
    for family, dtype in {"FFT": "complex64", "TensorList": "variant", "HashTable": "resource"}.items():
        if family in case.op:
            return dtype
    return case.operands[0].dtype.name


def blurred_function(name, case, dtypes, chance, blur):
    """A function that ends with the case's op. Each fact about an operand is lost with the probability `blur`."""
    function = Func.build(name, [], [])
    build = Builder(function.body)

    def blurred(array):
        shape = tuple([DYNAMIC if chance.random() < blur else size for size in array.shape])
        return TensorType(None if chance.random() < blur / 2 else shape, element_type_of(array.dtype))

    def value_of(operand):
        if isinstance(operand, Case):
            return op_of(operand, [dtype_made_by(operand)]).results[0]
        if isinstance(operand, Var):
            return function.body.add_argument(TensorType((), ResourceType((blurred(np.asarray(operand.value)),))))
        if (operand.dtype.kind == "i" or operand.shape == ()) and operand.size <= 16 and chance.random() >= blur:
            constant = to_constant(operand)
            return build("tf.Const", type=constant.type, value=constant)
        return function.body.add_argument(blurred(operand))

    def op_of(part, result_dtypes):
        attributes = {key: attribute_of(value) for key, value in part.attributes.items()}
        types = recording.result_types(result_dtypes)
        if "element_dtype" in attributes and types[0].element is VARIANT:
            types[0] = TensorType(None, VariantType((TensorType(None, attributes["element_dtype"]),)))
        return build.op(f"tf.{part.op}", [value_of(operand) for operand in part.operands], types, attributes)

    op_of(case, dtypes)
    build.op("func.return")
    function.update_type()
    return function
