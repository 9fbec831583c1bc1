"""SavedModel to IR: a function for each signature and initializer, with variables and assets as bound inputs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION, FEED_DEFAULTS
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.transforms.ports import DEFAULT_SIGNATURE, KERAS_COPY
from tfx_opt.formats.graphdef.boundary import Boundary, Cutter, Feed, cut
from tfx_opt.formats.graphdef.default_boundary import complete
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.importer import Importer, ImportOptions
from tfx_opt.formats.graphdef.optional_feeds import defaults_of, settle_unfed
from tfx_opt.formats.saved_model import meta_graph as meta
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.meta_file import add_tables_initializer
from tfx_opt.formats.saved_model.serving import remember_serving
from tfx_opt.formats.saved_model.signatures import (
    Entry,
    Signatures,
    likely_outputs,
    signature_names,
    states_keras_copy,
)
from tfx_opt.formats.saved_model.variables import State
from tfx_opt.ir import UNIT, AttributeLike, Builder, Diagnostic, Operation, SymbolRefAttr, SymbolTable, Value, erase_all
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.locations import NameLoc
from tfx_opt.ir.verifier import verify
from tfx_opt.pipeline.registry import find_pass

if TYPE_CHECKING:
    from tfx_opt.formats.saved_model.object_signatures import ObjectSignatures

_MOST_NAMES = 8


class Selection(NamedTuple):
    """Which part of a SavedModel to import, and how."""

    tags: Collection[str] | None = None
    signatures: Sequence[str] = ()
    """By default all of them. A function of the model's Python objects may be named too, by its path."""
    boundary: Boundary | None = None
    """Feeds and fetches to import as `@main`, in place of any signature."""
    single_entry: bool = False
    """Aim at one public function, to run or export: by default import only the main signature, and leave
    out an initializer that does nothing."""
    skip_keras_copy: bool = False
    """By default, leave out a `serve` that states the inputs and outputs of `serving_default`."""
    lift_variables: bool = True
    """Without this, variables stay `tf.VarHandleOp`s, which the `restore_op` initializer assigns."""
    allow_outside_assets: bool = False
    """Accept an asset whose path, or a link in it, leads out of the model's folder."""


def import_saved_model(path: str, selection: Selection | None = None, options: ImportOptions | None = None) -> Module:
    """The verified module of the SavedModel in the folder `path`. Any fault in it raises `DiagnosticError`."""
    selection = selection or Selection()
    return import_model(meta.read_saved_model(Folder(path), selection.tags), selection, options)


def import_model(model: meta.Model, selection: Selection, options: ImportOptions | None = None) -> Module:
    """The same, for the graph of a SavedModel or of a `.meta` file."""
    meta_graph, origin, graph = model.meta_graph, model.origin, model.meta_graph.graph_def
    if selection.boundary is not None and selection.boundary.feeds:
        settle_unfed(graph, selection.boundary.feeds)
    # Resources must be named to be shared between functions.
    importer = Importer(graph, (options or ImportOptions()).for_model(meta_graph)._replace(lift=True), origin)
    try:
        signatures = _signatures(model, selection, importer)
        if selection.boundary is None:
            feeds = {entry.name: entry.boundary.feeds for entry in signatures}
            if defaults := defaults_of(graph, feeds, origin):
                importer.module.set_attr(FEED_DEFAULTS, defaults)
        assets = meta.assets(meta_graph, model.folder, selection.allow_outside_assets)
        cutter = Cutter(graph, importer.library)
        bodies = [cutter.cut(entry.boundary) for entry in signatures]
        init_op = meta.init_op(meta_graph)
        if init_op is None and model.is_meta_file:
            init_op = add_tables_initializer(meta_graph, bodies)
        if init_op:
            bodies.append(cut(graph, _initializer_boundary(init_op, assets), importer.library))
        state = State(model, importer.library, bodies, selection.lift_variables)
    except GraphError as error:
        raise origin.diagnose(error) from None
    initializers: dict[str, Func] = {}
    taken = {entry.name for entry in signatures}
    for kind, target, fed in ((sm.RESTORE_OP, state.restore_op, {}), (sm.INIT_OP, init_op, assets)):
        if symbol := target:
            while symbol in taken:
                symbol += "_"
            taken.add(symbol)
            initializers[kind] = importer.add_entry(symbol, _initializer_boundary(target, fed))
    functions = [importer.add_entry(entry.name, entry.boundary) for entry in signatures]
    module = importer.finish()
    _lift_out_of_graphs(module)
    if selection.single_entry:
        erase_all(function for function in initializers.values() if _does_nothing(function))
        initializers = {kind: function for kind, function in initializers.items() if function.block}
    module.set_attr(sm.SEMANTICS, UNIT)
    remember_serving(module, meta_graph, [entry.name for entry in signatures if selection.boundary is None])
    for entry, function in zip(signatures, functions):
        _export(function, entry)
    _Bindings(module, state).add(initializers, functions, list(assets.values()))
    verify(module)
    return module


def _signatures(model: meta.Model, selection: Selection, importer: Importer) -> list[Entry]:
    meta_graph, origin = model.meta_graph, model.origin
    if selection.boundary is not None:
        if not (selection.boundary.fetches or selection.boundary.control_outputs):
            raise GraphError("feeds need fetches: the graph of a saved model also has nodes that save and restore it")
        boundary = complete(meta_graph.graph_def, selection.boundary._replace(prune=True), importer.library)
        return [Entry("main", boundary, [[feed.name] for feed in boundary.feeds], [[n] for n in boundary.fetches])]
    own, names = signature_names(meta_graph), list(dict.fromkeys(selection.signatures))
    objects = None if own and set(names) <= set(own) else _object_signatures(model, importer)
    offered = own or (objects.default_names() if objects else [])
    if not (names or offered):
        raise _no_signature(model, objects)
    if selection.skip_keras_copy and states_keras_copy(meta_graph):
        offered = [name for name in offered if name != KERAS_COPY]
    main = DEFAULT_SIGNATURE if own else "__call__"
    if selection.single_entry and not names and len(offered) > 1 and main in offered:
        message = f"using the signature '{main}'; -tf-savedmodel-exported-names also offers: "
        remark = Diagnostic("remark", origin.locate(), message + ", ".join([name for name in offered if name != main]))
        remark.is_advice = True
        emit(remark)
        names = [main]
    signatures = Signatures(meta_graph, importer.library, origin)
    return [
        objects.entry(name) if objects and name not in own and (name in objects or not own) else signatures.entry(name)
        for name in names or offered
    ]


def _object_signatures(model: meta.Model, importer: Importer) -> ObjectSignatures | None:
    if model.is_meta_file or not model.meta_graph.HasField("object_graph_def"):
        return None
    from tfx_opt.formats.saved_model.object_signatures import ObjectSignatures

    return ObjectSignatures(model, importer.library)


def _no_signature(model: meta.Model, objects: ObjectSignatures | None) -> GraphError:
    if objects is not None:
        return GraphError(
            "the SavedModel has no signature, and no public function that was traced and returns something",
            hint="save it again with one: tf.saved_model.save(model, FOLDER, signatures=model.FUNCTION)",
        )
    hint = "name the tensors to compute with -tf-output-arrays"
    if ends := likely_outputs(model.meta_graph):
        hint += f"; nothing uses {', '.join(ends[:_MOST_NAMES])}" + ", ..." * (len(ends) > _MOST_NAMES)
    return GraphError(f"the {'MetaGraphDef' if model.is_meta_file else 'SavedModel'} has no signature", hint=hint)


def _initializer_boundary(target: str, assets: Mapping[str, str]) -> Boundary:
    return Boundary([Feed(tensor, STRING, ()) for tensor in assets], control_outputs=[target], prune=True)


def _lift_out_of_graphs(module: Module) -> None:
    """A graph stays only where TF1 control flow is left in it."""
    lift = find_pass("tf-lift-island-only-graphs").function
    for function in functions_in(module):
        lift(function)


def _does_nothing(function: Func) -> bool:
    return all(op.name == "tf.NoOp" for op in function.body.without_terminator())


def _export(function: Func, entry: Entry) -> None:
    function.set_attr(sm.EXPORTED_NAMES, [entry.name])
    arguments, results = zip(function.argument_attrs(), entry.inputs), zip(function.result_attrs(), entry.outputs)
    function.set_argument_attrs([{**attributes, sm.INDEX_PATH: path} for attributes, path in arguments])
    function.set_result_attrs([{**attributes, sm.INDEX_PATH: path} for attributes, path in results])


class _Bindings:
    """Puts the global tensors, the list of initializers and the assets at the top of the module."""

    def __init__(self, module: Module, state: State) -> None:
        self._state = state
        self._table = SymbolTable(module)
        self._build = Builder(module.body, module.body.first, module.location)
        self._globals: dict[tuple[str, str], Operation] = {}

    def add(self, initializers: Mapping[str, Func], signatures: Sequence[Func], assets: Sequence[str]) -> None:
        for function in (*initializers.values(), *signatures):
            self._bind_variables(function)
        if initializers:
            listed = [SymbolRefAttr(function.symbol) for function in initializers.values()]
            self._build.op(sm.SESSION_INITIALIZER, attributes={"initializers": listed})
        for kind, function in initializers.items():
            function.remove_attr(ENTRY_FUNCTION)
            function.set_attr(sm.EXPORTED_NAMES, [f"{sm.INITIALIZER_PREFIX}_{function.symbol}"])
            function.set_attr(sm.INITIALIZER_TYPE, kind)
        if function_with_assets := initializers.get(sm.INIT_OP):
            dicts: list[Mapping[str, AttributeLike]] = [*function_with_assets.argument_attrs()]
            for index, path in enumerate(assets):
                name = f"__tf_saved_model_asset{index}_{path.removeprefix('assets/')}"
                dicts[index] = _bound_to(self._declare(sm.ASSET, name, filename=path))
            function_with_assets.set_argument_attrs(dicts)

    def _declare(self, kind: str, name: str, **attributes: AttributeLike) -> Operation:
        symbol = self._build.op(kind, attributes={"sym_name": name, **attributes}, location=NameLoc(name))
        self._table.insert(symbol)
        return symbol

    def _bind_variables(self, function: Func) -> None:
        dicts: list[Mapping[str, AttributeLike]] = [*function.argument_attrs()]
        arguments: dict[tuple[str, str], Value] = {}
        for handle in function.walk("tf.VarHandleOp"):
            key = (handle.get_str("container") or "", handle.get_str("shared_name") or "")
            if key not in self._state.variables:
                continue
            if key not in self._globals:
                type, value = self._state.variables[key]
                self._globals[key] = self._declare(sm.GLOBAL_TENSOR, key[1], is_mutable=UNIT, type=type, value=value)
            if key not in arguments:
                arguments[key] = function.body.add_argument(sm.bound_type(self._globals[key]), handle.location)
                dicts.append(_bound_to(self._globals[key]))
            bound = arguments[key]
            if bound.type is not handle.result.type or isinstance(handle.parent, Island):
                bound = Builder.before(handle)("tf.Identity", bound, like=handle)
            handle.replace_with([bound])
        function.update_type()
        function.set_argument_attrs(dicts)


def _bound_to(symbol: Operation) -> dict[str, AttributeLike]:
    return {sm.BOUND_INPUT: SymbolRefAttr(symbol.get_str("sym_name") or "")}
