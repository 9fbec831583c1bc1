"""A SavedModel as a module: exported functions, and the variables and files that are bound to their arguments."""

from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_type import STRING, ResourceType
from tfx_opt.ir import (
    I64,
    ArrayAttr,
    Attribute,
    BlockArgument,
    DictAttr,
    ElementsAttr,
    IntegerAttr,
    Operation,
    StringAttr,
    SymbolRefAttr,
    SymbolTable,
    SymbolTables,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.ir.constraints import STRING_ATTR, SYMBOL_ATTR, TYPE_ATTR, UNIT_ATTR, array_of, of_kind
from tfx_opt.ir.dialect import ATTRIBUTE_VERIFIERS, Dialect
from tfx_opt.ir.spec import SYMBOL, AttrSpec
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.ir.types import shapes_are_compatible

SEMANTICS = "tf_saved_model.semantics"
UNDER_CONSTRUCTION = "tf_saved_model.under_construction"
EXPORTED_NAMES = "tf_saved_model.exported_names"
INDEX_PATH = "tf_saved_model.index_path"
"""Where an argument or a result stands in the signature's structure, such as `["logits"]`."""
BOUND_INPUT = "tf_saved_model.bound_input"
"""The global tensor or asset that an argument receives, in place of a value from the caller."""
INITIALIZER_TYPE = "tf_saved_model.initializer_type"
RESTORE_OP, INIT_OP = INITIALIZER_TYPES = "restore_op", "init_op"
"""In the order in which they run."""
INITIALIZER_PREFIX = "__tf_saved_model_session_initializer"
FILE_PREFIX = "__tf_file_prefix"
"""The index path of the argument that takes a checkpoint's path."""
SAVE_FUNCTION = "tf_quant__save"
SAVE_OP = "tf_quant__save_op"
"""The node that writes a checkpoint, once the save function is merged into `@main`."""

GLOBAL_TENSOR, ASSET = "tf_saved_model.global_tensor", "tf_saved_model.asset"
SESSION_INITIALIZER = "tf_saved_model.session_initializer"
PATH_TYPE = TensorType((), STRING)

RESOURCE_NAME = "tf.resource_name"
"""While a module is under construction: the variable that an argument will be bound to."""


class GlobalTensor(Operation):
    """A variable, or without `is_mutable` a constant."""

    __slots__ = ()

    @property
    def type(self) -> TensorType:
        attribute = self.attributes["type"]
        assert isinstance(attribute, TypeAttr) and isinstance(attribute.value, TensorType)
        return attribute.value

    @property
    def value(self) -> ElementsAttr | None:
        return self.get_attr("value", ElementsAttr)

    @property
    def is_mutable(self) -> bool:
        return "is_mutable" in self.attributes


def global_tensors(module: Operation) -> list[GlobalTensor]:
    return [op for op in module.body.ops if isinstance(op, GlobalTensor)]


def exported_names(op: Operation) -> list[str]:
    return op.get_strs(EXPORTED_NAMES) or []


def session_initializer(module: Operation) -> Operation | None:
    return next((op for op in module.body.ops if op.name == SESSION_INITIALIZER), None)


def initializers(module: Operation) -> list[Func]:
    """The functions that run once, before any signature, in the order in which they run."""
    op, table = session_initializer(module), SymbolTable(module)
    listed = [table.get(name.name) for name in op.get_list("initializers", SymbolRefAttr) or ()] if op else []
    functions = [function for function in dict.fromkeys(listed) if isinstance(function, Func)]
    return sorted(functions, key=lambda function: function.get_str(INITIALIZER_TYPE) != RESTORE_OP)


def signatures(module: Operation) -> list[Func]:
    """The exported functions, other than initializers."""
    left_out = initializers(module)
    return [function for function in functions_in(module) if exported_names(function) and function not in left_out]


def bound_inputs(module: Operation) -> dict[BlockArgument, Operation]:
    """The global tensor or asset of each argument that is bound to one."""
    table = SymbolTable(module)
    return {
        argument: table.symbols[reference.name]
        for function in functions_in(module)
        for argument, attributes in zip(function.arguments, function.argument_attrs())
        if isinstance(reference := attributes.get(BOUND_INPUT), SymbolRefAttr)
    }


def bound_type(symbol: Operation) -> Type:
    """The type of an argument that is bound to a global tensor or an asset."""
    return TensorType((), ResourceType((symbol.type,))) if isinstance(symbol, GlobalTensor) else PATH_TYPE


@ATTRIBUTE_VERIFIERS("tf_saved_model")
def verify_attributes(op: Operation, symbols: SymbolTables) -> None:
    """Check this dialect's attributes on a module, or on an op directly in one."""
    for name in sorted(_ours(op.attributes)):
        if name == SEMANTICS:
            _verify_module(op)
        elif name == EXPORTED_NAMES:
            _verify_exported(op)
        elif name == INITIALIZER_TYPE:
            _verify_initializer_type(op)
        elif name != UNDER_CONSTRUCTION:
            raise op.plain_error(f"unknown tf_saved_model dialect attribute '{name}'")
    if not isinstance(op, Func):
        return
    for kind, types, dicts in (
        ("arg", op.type.inputs, op.argument_attrs()),
        ("result", op.type.results, op.result_attrs()),
    ):
        for type, attributes in zip(types, dicts):
            for name in _ours(attributes):
                if name == INDEX_PATH:
                    _verify_index_path(op, attributes[name])
                elif name == BOUND_INPUT and kind == "arg":
                    _verify_bound_input(op, attributes[name], type, symbols)
                else:
                    raise op.plain_error(f"unknown tf_saved_model dialect {kind} attribute '{name}'")


def _ours(attributes: Mapping[str, Attribute]) -> list[str]:
    return [name for name in attributes if name.startswith("tf_saved_model.")]


def _verify_module(module: Operation) -> None:
    """The ops in the module are not verified yet, so this takes nothing about them for granted."""
    if module.name != "builtin.module":
        raise module.plain_error(f"'{SEMANTICS}' must be on a module op")
    owners: dict[str, Operation] = {}
    for op in module.body.ops:
        for name in exported_names(op):
            if name in owners:
                error = op.plain_error(f"duplicate exported name '{name}'")
                raise error.note(owners[name].location, "previously seen here")
            owners[name] = op
    first = session_initializer(module)
    if second := next((op for op in module.body.ops if op.name == SESSION_INITIALIZER and op is not first), None):
        raise second.plain_error("there must be no more than one session_initializer op")
    exported: dict[str, Func] = {}
    for function in functions_in(module):
        if EXPORTED_NAMES in function.attributes:
            exported[function.symbol] = function
            if not function.is_public:
                raise function.plain_error(f"exported function @{function.symbol} should be public")
        elif function.is_public:
            raise function.plain_error(f"non-exported function @{function.symbol} should be private")
        elif _has_signature_attributes(function):
            raise function.plain_error("can only apply 'tf_saved_model' argument attributes to exported functions")
    for op in module.walk():
        if len(op.regions) == 1 and not op.spec.owner.registered:
            error = module.plain_error(f"modules with '{SEMANTICS}' must have analyzable symbol uses")
            raise error.hint(f"the unknown op '{op.name}' has a region, which might hold symbols of its own")
    for user, reference in symbol_uses(module):
        if reference.name in exported and user is not first:
            error = user.plain_error("exported function cannot be internally referenced")
            raise error.note(exported[reference.name].location, "references this exported function")


def _has_signature_attributes(function: Func) -> bool:
    dicts = function.get_list("arg_attrs", DictAttr) or ()
    return any(attributes.get(INDEX_PATH) or attributes.get(BOUND_INPUT) for attributes in dicts)


def _verify_exported(op: Operation) -> None:
    if not isinstance(op, Func | GlobalTensor):
        raise op.plain_error(f"'{EXPORTED_NAMES}' must be on a 'func' or '{GLOBAL_TENSOR}' op")
    if op.get_strs(EXPORTED_NAMES) is None:
        raise op.plain_error(f"'{EXPORTED_NAMES}' must be an array of strings")
    module = op.parent
    if module is None or SEMANTICS not in module.attributes:
        raise op.plain_error(f"'{EXPORTED_NAMES}' must be on an op whose immediate parent has attribute '{SEMANTICS}'")
    if isinstance(op, Func):
        _verify_signature(op, UNDER_CONSTRUCTION in module.attributes)


def _verify_signature(function: Func, is_under_construction: bool) -> None:
    bound: set[Attribute] = set()
    for attributes in function.argument_attrs():
        if BOUND_INPUT in attributes:
            if attributes[BOUND_INPUT] in bound and not is_under_construction:
                raise function.plain_error(f"duplicate '{BOUND_INPUT}' binding")
            bound.add(attributes[BOUND_INPUT])
        elif INDEX_PATH in attributes:
            if bound:
                raise function.plain_error(
                    f"all '{INDEX_PATH}' arg attributes should precede all '{BOUND_INPUT}' arg attributes"
                )
        elif RESOURCE_NAME not in attributes:
            raise function.plain_error(
                f"all arguments should have '{INDEX_PATH}', '{BOUND_INPUT}' or '{RESOURCE_NAME}' attributes"
            )
        elif not is_under_construction:
            raise function.plain_error(
                f"'{RESOURCE_NAME}' attribute is not allowed unless it is being under construction"
            )
    if not all(INDEX_PATH in attributes for attributes in function.result_attrs()):
        raise function.plain_error(f"all results should have '{INDEX_PATH}' attributes")


def _verify_initializer_type(op: Operation) -> None:
    if not isinstance(op, Func):
        raise op.plain_error(f"Attribute {INITIALIZER_TYPE} should be on a func::FuncOp")
    kind = op.get_str(INITIALIZER_TYPE)
    if kind is None:
        raise op.plain_error(f"{INITIALIZER_TYPE} should be a StringAttr")
    if kind not in INITIALIZER_TYPES:
        raise op.plain_error(f"{INITIALIZER_TYPE} should be one of '{RESTORE_OP}' or '{INIT_OP}'. Got: {kind}")


def _verify_index_path(function: Func, path: Attribute) -> None:
    if not isinstance(path, ArrayAttr):
        raise function.plain_error(f"'{INDEX_PATH}' attribute should be an ArrayAttr")
    if not all(isinstance(step, StringAttr) or (isinstance(step, IntegerAttr) and step.type is I64) for step in path):
        raise function.plain_error(f"'{INDEX_PATH}' elements should be strings or 64-bit integers")


def _verify_bound_input(function: Func, reference: Attribute, type: Type, symbols: SymbolTables) -> None:
    if not isinstance(reference, SymbolRefAttr) or reference.nested:
        raise function.plain_error(f"'{BOUND_INPUT}' attribute should be a FlatSymbolRefAttr")
    symbol = symbols.resolve(function, reference)
    if symbol is None:
        raise function.plain_error(
            f"'{BOUND_INPUT}' attribute must reference a valid symbol, got invalid symbol '{reference.name}'"
        )
    if symbol.name not in (GLOBAL_TENSOR, ASSET):
        raise symbol.plain_error("unknown symbol operation").hint("only a global tensor or an asset can be bound")
    if isinstance(symbol, GlobalTensor):
        _verify_global_tensor(symbol)  # It may stand further down.
    if type is not bound_type(symbol):
        raise function.plain_error(f"bound input with type '{type}' expected to have type '{bound_type(symbol)}'")


def _verify_global_tensor(tensor: GlobalTensor) -> None:
    declared = tensor.get_attr("type", TypeAttr)
    if declared is None or not isinstance(declared.value, TensorType):
        raise tensor.error("requires a tensor type as its 'type' attribute")
    type, value = tensor.type, tensor.value
    if value is not None and not shapes_are_compatible(type.shape, value.type.shape):
        raise tensor.plain_error("'type' and 'value' attributes should have compatible tensor types")
    if not tensor.is_mutable and not type.has_static_shape:
        raise tensor.plain_error(f"'type' attribute for immutable '{GLOBAL_TENSOR}' should have a static shape")


def _verify_session_initializer(op: Operation, symbols: SymbolTables) -> None:
    kinds: set[Attribute] = set()
    for reference in op.get_list("initializers", SymbolRefAttr) or ():
        function = symbols.resolve(op, reference)
        if not isinstance(function, Func):
            raise op.error("the initializer function does not exist")
        if function.type.results:
            raise op.error("the initializer function should have no output")
        if not exported_names(function):
            raise op.error("the initializer function should be exported")
        if len(exported_names(function)) > 1:
            raise op.error("the initializer function should have only one exported name")
        if kind := function.attributes.get(INITIALIZER_TYPE):
            if kind in kinds:
                raise function.plain_error(
                    f"Attribute {INITIALIZER_TYPE} should not have duplicate values. Found duplicate: {kind}"
                )
            kinds.add(kind)


_NAME = AttrSpec("sym_name", STRING_ATTR)


class _SavedModel(Dialect):
    def why_public(self, symbol: Operation) -> str | None:
        is_exported = isinstance(symbol, Func) and EXPORTED_NAMES in symbol.attributes
        return f"its SavedModel exports it, by '{EXPORTED_NAMES}'" if is_exported else None


TF_SAVED_MODEL = _SavedModel("tf_saved_model", inlinable=False, evaluates=False)
TF_SAVED_MODEL.op(
    GLOBAL_TENSOR,
    op_class=GlobalTensor,
    attributes=[
        _NAME,
        AttrSpec("value", of_kind(ElementsAttr, "constant vector/tensor attribute"), optional=True),
        AttrSpec("type", TYPE_ATTR),
        AttrSpec("is_mutable", UNIT_ATTR, optional=True),
    ],
    verify=_verify_global_tensor,
)
TF_SAVED_MODEL.op(ASSET, attributes=[_NAME, AttrSpec("filename", STRING_ATTR)], traits=[SYMBOL])
TF_SAVED_MODEL.op(
    SESSION_INITIALIZER,
    attributes=[AttrSpec("initializers", array_of(SYMBOL_ATTR, "symbol ref array attribute"))],
    verify_symbols=_verify_session_initializer,
)
