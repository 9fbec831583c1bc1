"""A SavedModel's object graph to IR: its traced functions, exported by their paths, with their captures bound."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import element_of, shape_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.importer import Importer, ImportOptions
from tfx_opt.formats.graphdef.tensors import import_tensor
from tfx_opt.formats.saved_model.importer import Selection, import_model
from tfx_opt.formats.saved_model.meta_graph import Model
from tfx_opt.formats.saved_model.objects import Objects, Trace
from tfx_opt.ir import UNIT, AttributeLike, Builder, Operation, SymbolRefAttr, SymbolTable, TensorType, Value
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.ir.verifier import verify

_TENSORS = ("variable", "constant")
_HOUSEKEEPING = ("__inference__traced_save_", "__inference__traced_restore_", "__inference_signature_wrapper_")


def import_objects(model: Model, selection: Selection, options: ImportOptions | None = None) -> Module:
    """The verified module. `selection.signatures` names the objects to export: by default, all of them.

    No argument can be bound to a table, so functions that capture one, or an asset, are imported as signatures.
    """
    try:
        if not model.meta_graph.object_graph_def.nodes:
            raise GraphError(
                "the model has no object graph, which only tf.saved_model.save writes",
                hint="import its signatures with -savedmodel-signaturedefs-to-mlir",
            )
        objects = Objects(model)
        exported = _exported_names(objects, selection.signatures)
        traces = {number: objects.trace(names[0]) for number, names in exported.items() if objects.traced(number)}
        if any(objects.kind(number) not in _TENSORS for trace in traces.values() for number in trace.captures):
            meant = set(selection.signatures or objects.function_names())
            names = [name for number in traces for name in exported[number] if name in meant]
            return import_model(model, selection._replace(signatures=names, single_entry=False), options)
        graph = model.meta_graph.graph_def
        importer = Importer(graph, (options or ImportOptions()).for_model(model.meta_graph), model.origin)
        wanted = [name for name in sorted(importer.library.functions) if not name.startswith(_HOUSEKEEPING)]
        symbols = {name: importer.symbol_of(name) for name in [*wanted, *map(_name_of, traces.values())]}
        module = importer.finish()
        tensors = _global_tensors(objects, exported, graph.node)
    except GraphError as error:
        raise model.origin.diagnose(error) from None
    table, called = SymbolTable(module), {reference.name for _, reference in symbol_uses(module)}
    public: dict[str, Func] = {}
    for number, trace in traces.items():
        symbol = symbols[_name_of(trace)]
        if symbol not in public:  # Two objects may hold one concrete function.
            function = table.symbols[symbol]
            assert isinstance(function, Func)
            public[symbol] = _wrapper(function, table) if symbol in called else function
            _export(public[symbol], trace, tensors)
        public[symbol].set_attr(sm.EXPORTED_NAMES, [*sm.exported_names(public[symbol]), *exported[number]])
    for op in [*sorted(tensors.values(), key=_rank), *sorted(functions_in(module), key=_rank)]:
        op.detach()
        module.body.append(op)
    module.set_attr(sm.SEMANTICS, UNIT)
    verify(module)
    return module


def _name_of(trace: Trace) -> str:
    return str(trace.function.signature.name)


def _exported_names(objects: Objects, chosen: Sequence[str]) -> dict[int, list[str]]:
    """A concrete function on its own, such as `predict.trace_1`, is exported only if it is named."""
    if not chosen:
        usual = [number for number in objects.names if objects.kind(number) in (*_TENSORS, "function")]
        return {number: objects.names[number] for number in usual}
    for name in chosen:
        number = objects.numbers.get(name)
        if number is None or not (objects.traced(number) or objects.kind(number) in _TENSORS):
            raise objects.unknown(name)
    numbers = sorted({objects.numbers[name] for name in chosen})
    return {number: [name for name in objects.names[number] if name in chosen] for number in numbers}


def _global_tensors(
    objects: Objects, exported: Mapping[int, list[str]], nodes: Sequence[Proto]
) -> dict[int, Operation]:
    constants = {node.name: node for node in nodes if node.op == "Const"}
    tensors = {}
    for number, saved in enumerate(objects.nodes):
        attributes: dict[str, AttributeLike]
        if objects.kind(number) == "variable":
            type = TensorType(shape_of(saved.variable.shape), element_of(saved.variable.dtype))
            value = objects.checkpoint.tensor(objects.checkpoint_key(number))
            attributes = {"is_mutable": UNIT, "type": type, "value": value}
        elif objects.kind(number) == "constant":
            if saved.constant.operation not in constants:
                raise GraphError(f"the graph has no value for {objects.label(number)}")
            value = import_tensor(constants[saved.constant.operation].attr["value"].tensor)
            attributes = {"type": value.type, "value": value}
        else:
            continue
        names = exported.get(number, [])
        symbol = "__".join([f"__sm_node{number}", *(names or objects.names.get(number, []))[:1]])
        tensors[number] = Operation.create(
            sm.GLOBAL_TENSOR, attributes={**attributes, "sym_name": symbol, sm.EXPORTED_NAMES: names}
        )
    return tensors


def _wrapper(function: Func, table: SymbolTable) -> Func:
    """Nothing in the module may call an exported function."""
    wrapper = Func.build(function.symbol, function.type.inputs, function.type.results, location=function.location)
    wrapper.set_attrs({**function.attributes, "sym_name": f"__sm_exported_{function.symbol}"})
    build = Builder(wrapper.body, location=function.location)
    settings: dict[str, AttributeLike] = dict.fromkeys(["config", "config_proto", "executor_type"], "")
    settings["f"] = SymbolRefAttr(function.symbol)
    call = build.op("tf.StatefulPartitionedCall", wrapper.arguments, function.type.results, settings)
    build.op("func.return", call.results)
    table.insert(wrapper)
    return wrapper


def _export(function: Func, trace: Trace, tensors: Mapping[int, Operation]) -> None:
    bound = [tensors[number] for number in trace.captures]
    roles: list[Mapping[str, AttributeLike]] = [{sm.INDEX_PATH: path} for path in trace.inputs]
    roles += [{sm.BOUND_INPUT: SymbolRefAttr(tensor.get_str("sym_name") or "")} for tensor in bound]
    build = Builder(function.body, function.body.first, function.location)
    for argument, tensor in zip(function.arguments[len(trace.inputs) :], bound):
        _bind(argument, tensor, build)
    function.update_type()
    function.remove_attr("sym_visibility")
    function.set_argument_attrs([{**own, **role} for own, role in zip(function.argument_attrs(), roles)])
    function.set_result_attrs([{**own, sm.INDEX_PATH: at} for own, at in zip(function.result_attrs(), trace.outputs)])


def _bind(argument: Value, tensor: Operation, build: Builder) -> None:
    """The argument becomes a handle of the global tensor, and its users get what they had from that."""
    uses, expected = list(argument.uses), argument.type
    argument.set_type(sm.bound_type(tensor))
    if "is_mutable" not in tensor.attributes:
        value = build("tf.ReadVariableOp", argument, type=expected)
    elif expected is not argument.type:
        value = build("tf.Cast", argument, type=expected, Truncate=False)
    else:
        return
    for user, index in uses:
        user.set_operand(index, value)


def _rank(op: Operation) -> tuple[bool, str]:
    """What is exported comes first, by name. Private functions follow by symbol, and tensors as they were saved."""
    names = sm.exported_names(op)
    return not names, names[0] if names else op.symbol if isinstance(op, Func) else ""
