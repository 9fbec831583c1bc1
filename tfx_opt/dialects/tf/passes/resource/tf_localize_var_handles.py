from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.tf_saved_model import GlobalTensor, bound_inputs, bound_type
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, is_resource
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import Loop
from tfx_opt.pipeline import module_pass

_ACCESSES = (READ, ASSIGN, "tf.IteratorGetNext")
_OPENERS = (HANDLE, "tf.Iterator")


@module_pass("tf-localize-var-handles")
def localize_handles(module: Module) -> None:
    """Open a variable again, by its name, just before each read or assignment that is sure to be of that variable.

    The handles that functions and loops pass around then become unused. The same goes for a named iterator. A global
    tensor is taken to be the variable of the same name.
    """
    origins = _origins(module)
    for op in module.walk():
        if op.name not in _ACCESSES or op.operands[0].defined_by(*_OPENERS):
            continue
        origin, build = origins.get(op.operands[0]), Builder.before(op)
        if isinstance(origin, GlobalTensor):
            if take_hazard(op, "this now uses a variable that is only named like its global tensor"):
                name = origin.attributes["sym_name"]
                op.set_operand(0, build(HANDLE, type=bound_type(origin), container="", shared_name=name))
        elif origin is not None:
            op.set_operand(0, build.insert(origin.clone()).result)


def _origins(module: Module) -> dict[Value, Operation | None]:
    """For each handle, the global tensor or the op that names its resource. None if there may be several."""
    flow = HandleFlow(module)
    tensors: dict[Value, Operation] = dict(bound_inputs(module).items())
    origins: dict[Value, Operation | None] = {}
    for source in _handles(module):
        if not (flow.has_outside_source(source) or _leaves_plain_loop(source)) or _is_undefined(source):
            continue
        origin = tensors.get(source) or _opener(source)
        for handle in flow.reached_from(source):
            if _identity(origins.setdefault(handle, origin)) != _identity(origin):
                origins[handle] = None
    return origins


def _handles(module: Module) -> list[Value]:
    values: list[Value] = []
    for op in module.walk():
        values += op.results
        values += [argument for region in op.regions for block in region.blocks for argument in block.arguments]
    return [value for value in values if is_resource(value.type)]


def _opener(handle: Value) -> Operation | None:
    op = handle.defined_by(*_OPENERS)
    return op if op and op.get_str("shared_name") not in (None, "", ANONYMOUS_NAME) else None


def _identity(origin: Operation | None) -> Hashable:
    if origin is None or isinstance(origin, GlobalTensor):
        return origin
    return origin.name, *[origin.get_str(key) or "" for key in ("container", "shared_name", "device")]


def _is_undefined(handle: Value) -> bool:
    """A cast of nothing stands for no value at all, so it may be taken for any."""
    cast = handle.defined_by("builtin.unrealized_conversion_cast")
    return cast is not None and not cast.operands


def _leaves_plain_loop(handle: Value) -> bool:
    """As in TensorFlow, a handle is followed out of a loop only if the condition yields the loop's variables."""
    loop = handle.op.interface(Loop) if handle.op and handle.op.regions else None
    return loop is not None and len(loop.regions[0].entry.terminator.operands) == 1
