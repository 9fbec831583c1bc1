from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from tfx_opt.analysis.callee_effects import state_change_in
from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.layers import Layers, has_part, names_in
from tfx_opt.dialects.tf.ops.entry_function import entry_names, set_entry_names
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.dialects.tf.ops.tf_saved_model import INDEX_PATH
from tfx_opt.dialects.tf.ops.tf_type import drop_ref, is_resource
from tfx_opt.dialects.tf.transforms import ports
from tfx_opt.ir import DiagnosticError, Operation, Value, erase_all
from tfx_opt.ir.locations import own_node_names
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames
from tfx_opt.support.walks import reachable


@module_pass("tf-cut-signatures")
def cut_signatures(
    module: Module, *, inputs: tuple[str, ...] = (), outputs: tuple[str, ...] = (), keep: tuple[str, ...] = ()
) -> None:
    """Make the results of layers the inputs or the outputs of signatures, and drop what is no longer needed.

    Each of `inputs` and `outputs` is a layer such as `dense_1`, or a node such as `model/split:1`. That is also its
    key, unless it is given as `KEY=NAME`. With `outputs` or `keep`, only the old outputs whose keys are in `keep`
    stay. A signature that has none of the names is left whole. Inline first, to reach the nodes of called functions.

    Guards and writes stay, unless they follow a new output or need an input that a new one has replaced.
    """
    if not (inputs or outputs or keep):
        return
    functions = ports.require_signatures(module)
    fed, fetched = _by_key(module, inputs), _by_key(module, outputs)
    known = [key for function in functions for key in ports.output_keys(function)]
    for key in keep:
        if key not in known:
            raise ports.unknown_name(module, "output", key, known)
    found = {function: _find(function, [*fed.values(), *fetched.values()]) for function in functions}
    for name in [*fed.values(), *fetched.values()]:
        if not any(name in own for own in found.values()):
            raise _not_found(module, name)
    for function, own in found.items():
        starts, ends = ({key: own[name] for key, name in side.items() if name in own} for side in (fed, fetched))
        kept = [key for key in ports.output_keys(function) if key in keep]
        if starts or ends or kept:
            _cut(function, starts, ends, kept if ends or kept else ports.output_keys(function))


def _by_key(module: Module, items: Iterable[str]) -> dict[str, str]:
    return ports.assignments(module, [each if "=" in each else f"{each}={each}" for each in items], "features=dense")


def _find(function: Func, names: list[str]) -> dict[str, Value]:
    if any(function.walk(Graph)):
        raise function.plain_error("cannot cut inside a graph").hint("run tf-executor-to-functional-conversion")
    layers = Layers(function)
    own = ports.inputs_of(function) | dict(zip(ports.output_keys(function), function.body.terminator.operands))
    found = {name: value for name in names if (value := own.get(name) or layers.find(name))}
    for name, value in found.items():
        if is_resource(value.type) or drop_ref(value.type) is not value.type:
            raise function.plain_error(f"cannot cut at '{name}': it is a variable or a table, not a tensor")
    return found


def _not_found(module: Module, name: str) -> DiagnosticError:
    nodes = {
        node: op for function in functions_in(module) for op in function.walk() for node in own_node_names(op.location)
    }
    if hidden := next((op for node, op in nodes.items() if has_part(node, name.partition(":")[0])), None):
        error = hidden.plain_error(f"cannot cut at '{name}': it is not computed once by a signature itself")
        return error.hint("it is in a loop, a branch or a function that is not inlined; cut before or after that")
    return ports.unknown_name(module, "layer or node", name, [each for node in nodes for each in names_in(node)])


def _cut(function: Func, starts: Mapping[str, Value], ends: Mapping[str, Value], kept: Collection[str]) -> None:
    body, layers = function.body, Layers(function)

    def needed_by(nodes: Iterable[Operation | Value]) -> Collection[Operation | Value]:
        return reachable(nodes, sources)

    def sources(node: Operation | Value) -> list[Operation | Value]:
        users = node.walk() if isinstance(node, Operation) else ()
        values = [value for user in users for value in user.operands if value.block is body]
        return [value.op or value for value in values]

    effects = [op for op in body.without_terminator() if _runs_for_its_effect(op)]
    was_used = {value for value in ports.inputs_of(function).values() if value.is_used}
    replaced = needed_by([value.op or value for value in starts.values()])
    _set_outputs(function, ends, kept)
    for key, value in starts.items():
        ports.add_input(function, key, value)
    live = needed_by([body.terminator])
    inputs = ports.inputs_of(function)
    for key in starts:
        if inputs[key] not in live:
            raise function.plain_error(f"no output of '{ports.signature_name(function)}' depends on '{key}'")
    lost = [value for value in inputs.values() if value in replaced and value not in live]
    outside = [body.ancestor_of(user) for value in [*lost, *ends.values()] for user in value.users]
    dropped = reachable(filter(None, outside), layers.users)
    live = needed_by([body.terminator, *[op for op in effects if op not in dropped]])
    erase_all(op for op in body.ops if op not in live)
    ports.remove_inputs(function, [value.index for value in was_used if not value.is_used])


def _runs_for_its_effect(op: Operation) -> bool:
    if not op.is_used:
        return not is_dead_if_unused(op)
    operands = [value.type for user in op.walk() for value in user.operands]
    return any(is_resource(type) or drop_ref(type) is not type for type in operands) and bool(state_change_in(op))


def _set_outputs(function: Func, ends: Mapping[str, Value], kept: Collection[str]) -> None:
    keys, end = ports.output_keys(function), function.body.terminator
    fetches = dict(zip(keys, entry_names(function, "outputs")))
    function.erase_results([index for index, key in enumerate(keys) if key not in kept or key in ends])
    attributes = function.result_attrs()
    taken = UniqueNames([name.partition(":")[0] for name in [*ports.feeds_of(function), *fetches.values()]])
    names = [fetches.get(key) or ports.node_name_for(key) for key in ports.output_keys(function)]
    end.set_operands([*end.operands, *ends.values()])
    function.update_type()
    function.set_result_attrs([*attributes, *[{INDEX_PATH: [key]} for key in ends]])
    set_entry_names(function, outputs=[*names, *[taken.claim(ports.node_name_for(key), "_") for key in ends]])
