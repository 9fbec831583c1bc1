from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import call_arguments, invoked_functions
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases, handles
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.variables import HANDLE
from tfx_opt.ir import Operation, StringAttr, Value
from tfx_opt.ir.interfaces import Loop
from tfx_opt.pipeline import module_pass

_ARGUMENT_DEVICE = "tf.device"


@module_pass("tf-resource-device-inference")
def infer_resource_devices(module: Module) -> None:
    """Give each handle's `tf.Identity`s, and the arguments that it is passed to, the device of its resource.

    Devices come from `tf.VarHandleOp`s and from the `tf.device` of arguments. A resource with two is an error.
    """
    aliases = analysis_of(module, ResourceAliases)
    placements = {function: _Placement(aliases) for function in functions_in(module) if not function.is_declaration}
    pending = dict.fromkeys(placements)
    while pending:
        function, _ = pending.popitem()
        placement = placements[function]
        _annotate_arguments(function, placement)
        _annotate_body(function, placement)
        for op in function.walk(post_order=True):
            for callee in invoked_functions(op, aliases.symbols):
                for argument, operand in zip(callee.arguments if callee in placements else (), call_arguments(op)):
                    if (device := placement.device_of(operand)) and placements[callee].place(argument, device, op):
                        pending[callee] = None


class _Placement:
    """The devices of the resources of one function."""

    def __init__(self, aliases: ResourceAliases) -> None:
        self._aliases = aliases
        self._devices: dict[Resource, str] = {}

    def device_of(self, handle: Value) -> str | None:
        found = {
            self._devices[resource] for resource in self._aliases.resources_of(handle) if resource in self._devices
        }
        return found.pop() if len(found) == 1 else None

    def place(self, handle: Value, device: str, cause: Operation) -> bool:
        """Return whether that is news."""
        count = len(self._devices)
        for resource in self._aliases.resources_of(handle):
            if resource is not UNKNOWN and (known := self._devices.setdefault(resource, device)) != device:
                raise cause.plain_error("Conflicting device assignment for resource").hint(
                    f"{resource} is on both '{known}' and '{device}'; "
                    "tf-guarantee-all-funcs-one-use gives each caller a function of its own"
                )
        return len(self._devices) > count


def _annotate_arguments(function: Func, placement: _Placement) -> None:
    attributes = function.argument_attrs()
    for argument in handles(function.arguments):
        given = attributes[argument.index].get(_ARGUMENT_DEVICE)
        if isinstance(given, StringAttr) and given.value:
            placement.place(argument, given.value, function)
        elif device := placement.device_of(argument):
            attributes[argument.index][_ARGUMENT_DEVICE] = StringAttr(device)
    if attributes != function.argument_attrs():
        function.set_argument_attrs(attributes)


def _annotate_body(function: Func, placement: _Placement) -> None:
    for op in function.walk():
        if op.name == HANDLE and (device := op.get_str(DEVICE)):
            placement.place(op.result, device, op)
        elif op.name == "tf.Identity" and not op.get_str(DEVICE) and (device := placement.device_of(op.result)):
            op.set_attr(DEVICE, device)
        elif op.regions and op.interface(Loop):
            for result in handles(op.results):
                if device := placement.device_of(result):
                    for region in op.regions:
                        placement.place(region.entry.arguments[result.index], device, op)
