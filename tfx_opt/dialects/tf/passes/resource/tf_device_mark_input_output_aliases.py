from __future__ import annotations

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC
from tfx_opt.dialects.tf.transforms.wrapping import PARALLEL_EXECUTE, results_by_region
from tfx_opt.ir import Operation, SymbolTables, Value, to_attribute
from tfx_opt.pipeline import module_pass


@module_pass("tf-device-mark-input-output-aliases")
def mark_aliases(module: Module) -> None:
    """Mark the arguments of a `tf_device.cluster_func`'s function whose buffers its results may reuse.

    An argument that is read from a variable gets `tf.aliasing_output`: the index of the result that is assigned
    to the same variable. Neither value may have another use.
    """
    symbols = SymbolTables()
    for cluster in module.walk(CLUSTER_FUNC):
        function, pairs = callee_of(cluster, symbols), _pairs(cluster)
        if function is not None and pairs:
            attributes = function.argument_attrs()
            for argument, entry in enumerate(attributes):
                if argument in pairs:
                    entry.setdefault("tf.aliasing_output", to_attribute(pairs[argument]))
            function.set_argument_attrs(attributes)


def _pairs(cluster: Operation) -> dict[int, int]:
    """The result for each operand. Nothing, if the cluster assigns to a variable twice, or also reads it twice."""
    results: dict[Value, int] = {}
    for result in cluster.results:
        user = _only_user(result)
        if user and user.name == ASSIGN and results.setdefault(user.operands[0], result.index) != result.index:
            return {}
    operands: dict[Value, int] = {}
    for index, operand in enumerate(cluster.operands):
        read = operand.defined_by(READ)
        if read and operand.use_count == 1 and (handle := read.operands[0]) in results:
            if handle in operands:
                return {}
            operands[handle] = index
    return {index: results[handle] for handle, index in operands.items()}


def _only_user(value: Value) -> Operation | None:
    """The one op that uses a value, looking through a `tf_device.parallel_execute` that returns it."""
    if value.use_count != 1:
        return None
    ((user, index),) = value.uses
    parent = user.parent
    if user.next is None and parent is not None and parent.name == PARALLEL_EXECUTE:
        position = [region.entry.terminator for region in parent.regions].index(user)
        return _only_user(results_by_region(parent)[position][index])
    return user
