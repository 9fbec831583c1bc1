from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.tf_saved_model import SEMANTICS, GlobalTensor, bound_inputs, global_tensors
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.transforms.freezing import freeze_handles
from tfx_opt.ir import DiagnosticError, Value
from tfx_opt.pipeline import module_pass

_OPTIMIZE_FIRST = "run tf-saved-model-optimize-global-tensors first, or keep it with allow-mutable-tensors=true"


@module_pass("tf-saved-model-freeze-global-tensors")
def freeze_global_tensors(module: Module, *, allow_mutable_tensors: bool = False) -> None:
    """Replace immutable global tensors with constants.

    Run `tf-saved-model-optimize-global-tensors` first, to find them. A tensor that cannot be frozen
    is an error, or with `allow-mutable-tensors` stays as it is.
    """
    if SEMANTICS not in module.attributes:
        return
    for tensor in global_tensors(module):
        if tensor.is_mutable and not allow_mutable_tensors:
            raise tensor.plain_error(
                "is not immutable, try removing mutable variables in your model since mutable variables are "
                "currently not supported through this converter"
            ).hint(_OPTIMIZE_FIRST)
    flow = HandleFlow(module)
    bound: dict[Value, GlobalTensor] = {
        handle: symbol for handle, symbol in bound_inputs(module).items() if isinstance(symbol, GlobalTensor)
    }
    kept = _unfreezable(flow, bound, allow_mutable_tensors)
    holders: dict[Value, dict[GlobalTensor, None]] = {}
    for handle, tensor in bound.items():
        for value in flow.reached_from(handle) if handle not in kept else ():
            holders.setdefault(value, {})[tensor] = None
    frozen = set(bound.values()) - {bound[handle] for handle in kept}
    if not allow_mutable_tensors and len(frozen) != len(global_tensors(module)):
        raise module.plain_error("could not freeze all global tensors in the module").hint(_OPTIMIZE_FIRST)
    freeze_handles(flow, {held: [each.value for each in tensors if each.value] for held, tensors in holders.items()})
    for tensor in frozen:
        tensor.erase()


def _unfreezable(flow: HandleFlow, bound: dict[Value, GlobalTensor], is_allowed: bool) -> set[Value]:
    """The bound inputs that have to stay handles. Values that pass to one another are frozen together or not at all."""
    kept: set[Value] = set()
    seen: set[Value] = set()
    for handle in bound:
        if handle in seen:
            continue
        group = flow.connected_to(handle)
        seen.update(group)
        if error := _obstacle(flow, group, bound):
            if not is_allowed:
                raise error
            kept.update([value for value in group if value in bound])
    return kept


def _obstacle(flow: HandleFlow, group: list[Value], bound: dict[Value, GlobalTensor]) -> DiagnosticError | None:
    tensors = [bound[value] for value in group if value in bound]
    first = tensors[0]
    if writers := flow.writers(group):
        return writers[0].plain_error("could not rewrite use of immutable bound input")
    if lacking := next((tensor for tensor in tensors if tensor.is_mutable or tensor.value is None), None):
        return lacking.plain_error("has no constant value to freeze")
    held = [tensor.type for tensor in tensors] + [type for value in group for type in subtypes_of(value.type)]
    is_uniform = len({type.element for type in held}) == 1 and all(len(subtypes_of(v.type)) <= 1 for v in group)
    if not is_uniform or any(flow.has_outside_source(value) for value in group if value not in bound):
        error = first.plain_error("cannot be frozen: a function or a loop that takes it also takes other resources")
        return error.hint("inline, symbol-dce or tf-guarantee-all-funcs-one-use may set them apart")
    return None
