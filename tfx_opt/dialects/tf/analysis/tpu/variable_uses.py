"""Which variables the ops around a TPU program use, while a pass changes how that program gets them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.accesses import ALLOCATE, WRITE, AccessAnalysis
from tfx_opt.dialects.tf.analysis.aliases import Resource, ResourceAliases, handles
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.ir import ArrayAttr, DictAttr, Operation, StringAttr, Value
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.symbols import references_of


class VariableUses:
    """Only ops without regions are remembered, so ops may move into and out of regions between questions."""

    def __init__(self, module: Operation) -> None:
        self._aliases = analysis_of(module, ResourceAliases)
        self._accesses = AccessAnalysis(self._aliases)
        self._behind: dict[Resource, set[Resource]] = {}
        """For an argument of a replicate, the variables of all replicas."""
        for replicate in module.walk(Replicate):
            for argument in replicate.body.arguments:
                if inputs := handles(replicate.operands_for(argument)):
                    behind = {resource for handle in inputs for resource in self.variables_of(handle)}
                    self._behind.update(dict.fromkeys(self._aliases.resources_of(argument), behind))

    def variables_of(self, handle: Value) -> set[Resource]:
        return self._widened(self._aliases.possible_resources(handle))

    def written_by(self, op: Operation) -> set[Resource]:
        return self._used(_leaves(op), WRITE)

    def used_by(self, op: Operation) -> set[Resource]:
        return self._used(_leaves(op), ~ALLOCATE)

    def reached_by(self, op: Operation, *, but: Operation | None = None) -> set[Resource]:
        """Like `used_by`, but an op that is given no handle and no function reaches nothing, whatever else it does."""
        leaves = [leaf for leaf in _leaves(op) if leaf is not but and (handles(leaf.operands) or references_of(leaf))]
        return self._used(leaves, ~ALLOCATE)

    def _used(self, ops: Iterable[Operation], modes: int) -> set[Resource]:
        return self._widened(
            [resource for op in ops for resource, mode in self._accesses.of(op).items() if mode & modes]
        )

    def _widened(self, resources: Iterable[Resource]) -> set[Resource]:
        return {each for resource in resources for each in self._behind.get(resource, (resource,))}


def _leaves(root: Operation) -> Iterator[Operation]:
    return (op for op in root.walk() if not op.regions and TERMINATOR not in op.spec.traits)


def device_of_handle(handle: Value) -> str | None:
    """The device of the op that gives the handle, or of the function's argument that it is."""
    if handle.op is not None:
        return handle.op.get_str(DEVICE)
    function = handle.block.parent if handle.block else None
    if not isinstance(function, Func) or handle.block is not function.body:
        return None
    attributes = function.get_attr("arg_attrs", ArrayAttr)
    own = attributes.elements[handle.index] if attributes else None
    device = dict(own.entries).get("tf.device") if isinstance(own, DictAttr) else None
    return device.value if isinstance(device, StringAttr) else None
