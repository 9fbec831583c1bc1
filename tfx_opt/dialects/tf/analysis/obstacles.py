"""What keeps a model from being converted, each with a remedy."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tfx_opt.analysis.calls import functions_reached
from tfx_opt.analysis.nodes import line_of, name_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation, SymbolTables, Value
from tfx_opt.ir.locations import Location
from tfx_opt.ir.symbols import symbol_name

PYTHON_OPS = ("PyFunc", "PyFuncStateless", "EagerPyFunc")
DEFINE_IT = "write it in terms of other ops with --op-definitions"
_VARIABLES = ("tf.VarHandleOp", "tf.Variable", "tf.VariableV2")
_REFERENCE_WRITERS = ("tf.Assign", "tf.Scatter", "tf.Apply", "tf.SparseApply", "tf.CountUpTo", "tf.StridedSliceAssign")
_KEEP_STATE = "write a SavedModel, with -o FOLDER/"


class Obstacle(NamedTuple):
    op: str
    node: str
    problem: str
    remedy: str


def python_call(op: str, node: str, cut: str = "--new-input or --new-output") -> Obstacle:
    remedy = f"rewrite it with TensorFlow's ops, or cut it off with {cut}"
    return Obstacle(op, node, "calls Python code, which no file holds", remedy)


def undefined_op(op: str, node: str, cut: str = "--new-input or --new-output") -> Obstacle:
    remedy = f"{DEFINE_IT}, give its OpDef with -tf-custom-opdefs, or cut it off with {cut}"
    return Obstacle(op, node, "has no definition", remedy)


def is_definable(op: Operation) -> bool:
    """Whether a definition in TFR would replace it."""
    return op.spec.dialect == "tf" and not op.spec.registered and op.name.removeprefix("tf.") not in PYTHON_OPS


def or_define(op: Operation, remedy: str) -> str:
    return f"{DEFINE_IT}; or {remedy}" if is_definable(op) else remedy


def refusal(place: Operation | Location, obstacles: Iterable[Obstacle]) -> DiagnosticError:
    """One error for all. Those that have the same remedy stand together."""
    groups: dict[str, list[str]] = {}
    for each in dict.fromkeys(obstacles):
        groups.setdefault(each.remedy, []).append(f"\n  {each.op} {each.node} {each.problem}")
    lines = [line for remedy, own in groups.items() for line in [*own, f"\n    remedy: {remedy}"]]
    location = (place.origin or place.location) if isinstance(place, Operation) else place
    return DiagnosticError(Diagnostic("error", location, f"the model cannot be converted:{''.join(lines)}"))


def unportable_ops(module: Operation, with_initializers: bool, defined: Collection[str] = ()) -> Iterator[Obstacle]:
    """The ops that no target can hold. `defined` are the custom ones whose OpDefs the user has."""
    for op in _ops_of([*sm.signatures(module), *(sm.initializers(module) if with_initializers else ())]):
        name = op.name.removeprefix("tf.")
        if name in PYTHON_OPS:
            yield python_call(*place_of(op))
        elif not op.spec.registered and name not in defined and (name == op.name or protos.op_def(name) is None):
            yield undefined_op(*place_of(op))


def used_assets(module: Operation, functions: Collection[Func]) -> Iterator[Obstacle]:
    for argument, symbol in sm.bound_inputs(module).items():
        if symbol.name == sm.ASSET and argument.block.parent in functions:
            for user in argument.users:
                yield Obstacle(*place_of(user), f"needs the asset '{symbol.get_str('filename')}'", _KEEP_STATE)


def obstacles_to_freezing(module: Operation, *, may_write: bool = False) -> list[Obstacle]:
    """The state that the signatures still need: variables, what an initializer fills, and assets.

    With `may_write`, the variables that they write do not count.
    """
    entries, setup = sm.signatures(module), sm.initializers(module)
    initialized = _initialized(module)
    found = []
    for name, variable in _variables(module).items():
        writers = [] if may_write else variable.writers
        found += [Obstacle(*place_of(op), f"writes the variable '{name}'", _KEEP_STATE) for op in writers]
        if not variable.writers and variable.has_value:
            found.append(
                Obstacle(*place_of(variable.op), f"needs the variable '{name}', which cannot be frozen", _KEEP_STATE)
            )
    for op in _ops_of(entries):
        if op.name not in _VARIABLES and "shared_name" in op.attributes and _resource_name(op) in initialized:
            kind = "table" if "Table" in op.name else "resource"
            found.append(Obstacle(*place_of(op), f"is a {kind} that an initializer must fill", _KEEP_STATE))
    return [*found, *used_assets(module, [*entries, *setup] if found else entries), *empty_variables(module)]


def empty_variables(module: Operation) -> Iterator[Obstacle]:
    """Those that a signature uses, and that nothing ever sets."""
    remedy = "convert the SavedModel, or the .meta file with its checkpoint beside it"
    for name, variable in _variables(module).items():
        if not variable.has_value and not variable.writers:
            yield Obstacle(*place_of(variable.op), f"needs the variable '{name}', which has no value", remedy)


class _Variable(NamedTuple):
    op: Operation
    has_value: bool
    writers: list[Operation]


def _variables(module: Operation) -> dict[str, _Variable]:
    """Those of the signatures, by name."""
    entries, initialized = sm.signatures(module), _initialized(module)
    handles: list[tuple[Value, str, bool]] = [
        (argument, symbol_name(symbol) or "", symbol.value is not None)
        for argument, symbol in sm.bound_inputs(module).items()
        if isinstance(symbol, sm.GlobalTensor) and argument.is_used and argument.block.parent in entries
    ]
    named = [(op.result, _resource_name(op)) for op in _ops_of(entries) if op.name in _VARIABLES]
    handles += [(handle, name, name in initialized) for handle, name in named]
    if not handles:
        return {}
    flow, found = HandleFlow(module), dict[str, _Variable]()
    for handle, name, has_value in handles:
        writers = found.setdefault(name, _Variable(handle.op or handle.users[0], has_value, [])).writers
        writers += flow.writers(flow.reached_from(handle)) if is_resource(handle.type) else []
        writers += [user for user in handle.users if user.name.startswith(_REFERENCE_WRITERS)]
    return found


def _initialized(module: Operation) -> set[str]:
    return {_resource_name(op) for op in _ops_of(sm.initializers(module)) if "shared_name" in op.attributes}


def _ops_of(functions: list[Func]) -> list[Operation]:
    return [op for function in functions_reached(functions, SymbolTables()) for op in function.walk()]


def _resource_name(op: Operation) -> str:
    return op.get_str("shared_name") or name_of(op) or ""


def place_of(op: Operation) -> tuple[str, str]:
    name, line = name_of(op), line_of(op)
    return op.name.removeprefix("tf."), f"in node '{name}'" if name else f"on line {line}" if line else "with no name"
