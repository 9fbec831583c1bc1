from __future__ import annotations

from tfx_opt.analysis.calls import is_branch_or_loop, is_call
from tfx_opt.dialects.hlo.transforms.qint import as_integers, integer_constant, is_qint, is_uniform_op
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import Operation
from tfx_opt.ir.storage import is_handle
from tfx_opt.pipeline import any_op_pass


@any_op_pass("convert-tf-quant-types")
def convert_quant_types(root: Operation) -> None:
    """Replace `!tf_type.qint8` and its like with plain integers, also in constants and the types of functions.

    An op that needs such a type, as the `tf.UniformQuantized*` ops do, keeps it between casts.
    """
    ops = [op for op in root.walk() if as_integers.changes(op)]
    for op in ops:
        if op.name == "tf.Const":
            op.set_attr("value", integer_constant(op))
    if ops:
        kept = set(filter(_needs_qint, ops))
        as_integers.retype_around(root, kept, cast_to, lambda *pair: any(op.name == "tf.Cast" for op in pair))


def _needs_qint(op: Operation) -> bool:
    if op.name == "tf.Cast":
        source = op.operands[0]
        if is_qint(source.type):
            return not is_qint(op.result.type) and source.op is not None and is_uniform_op(source.op)
        return op.is_used and all(map(is_uniform_op, op.users))
    if op.spec.dialect != "tf" or op.regions or is_call(op) or is_branch_or_loop(op):
        return False
    if "quantize" in op.name.lower() or any(is_handle(type) for type in op.operand_types):
        return True
    ports = zip([*op.spec.operands, *op.spec.results], [*op.operand_groups(), *op.result_groups()])
    return not all(port.constraint.accepts(as_integers(x.type)) for port, group in ports for x in group)
