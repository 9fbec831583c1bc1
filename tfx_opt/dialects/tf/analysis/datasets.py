"""What the ops of `tf.data` pass to their functions."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import Attribute, Operation, Value

CAPTURED_TYPES = "Targuments"


def captured_operands(op: Operation) -> Sequence[Value]:
    """The operands that a `tf.data` op, such as a map or a reduction, passes last to its function."""
    if not op.name.startswith("tf.") or "Dataset" not in op.name:
        return ()
    from tfx_opt.dialects.tf.protos import op_def  # Protobuf is slow to load.

    definition = op_def(op.name.removeprefix("tf."))
    ports = list(definition.input_arg) if definition else []
    index = next((index for index, port in enumerate(ports) if port.type_list_attr == CAPTURED_TYPES), None)
    if index is None or any(port.type_list_attr or port.number_attr for port in ports[index + 1 :]):
        return ()
    end = len(op.operands) - len(ports[index + 1 :])
    types = op.get_list(CAPTURED_TYPES, Attribute)
    # Where the types are left out, the captures are the only list.
    start = index if types is None else end - len(types)
    return op.operands[start:end] if start >= index else ()
