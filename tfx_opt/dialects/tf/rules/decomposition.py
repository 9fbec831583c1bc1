"""Rules that spell a composite op on a variable as reads, arithmetic and assignments.

The order in which a rule builds its ops, repeats and all, is TensorFlow's.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, ResourceAliases, handles
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.markers import OUTSIDE_COMPILATION
from tfx_opt.dialects.tf.ops.variables import build_assign, build_read, value_type_of, variable_key
from tfx_opt.dialects.tf.rules.building import broadcast_type, splat_value
from tfx_opt.ir import DYNAMIC, I1, I64, Builder, DenseElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.types import UI64
from tfx_opt.rewrite.attribute_values import own_attributes
from tfx_opt.rewrite.rule_set import Rule, RuleSet

decompositions = RuleSet()

_SHARED_SLOTS = "this optimizer has one variable in two slots, and now updates it in another order than its kernel"
_EMPTY_ACCUMULATOR = "this optimizer now gives NaN, not 0, where its accumulator and l2 are both 0"
_SCALAR_UPDATE = "if its update is a scalar, this scatter becomes one that only XLA accepts"


class Term:
    """A value with arithmetic operators, each of which builds an op."""

    def __init__(self, build: Builder, value: Value) -> None:
        self.build = build
        self.value = value

    def apply(self, name: str, *others: Term, element: Type | None = None) -> Term:
        """An elementwise op on this term and others."""
        operands = [term.value for term in (self, *others)]
        type = broadcast_type(self.value, others[0].value, element) if len(others) == 1 else self.value.type
        return Term(self.build, self.build(f"tf.{name}", *operands, type=type))

    def __add__(self, other: Term) -> Term:
        return self.apply("AddV2", other)

    def __sub__(self, other: Term) -> Term:
        return self.apply("Sub", other)

    def __mul__(self, other: Term) -> Term:
        return self.apply("Mul", other)

    def __truediv__(self, other: Term) -> Term:
        return self.apply("Div", other)

    def __pow__(self, other: Term) -> Term:
        return self.apply("Pow", other)

    def __neg__(self) -> Term:
        return self.apply("Neg")

    def where(self, chosen: Term, otherwise: Term) -> Term:
        selected = self.build(
            "tf.SelectV2", self.value, chosen.value, otherwise.value, type=broadcast_type(chosen.value, otherwise.value)
        )
        selected.set_type(broadcast_type(selected, self.value))
        return Term(self.build, selected)


class Update:
    """An op that updates variables. Its operands are found by name: `update["lr"]`, `update.read("accum")`."""

    def __init__(self, op: Operation, build: Builder) -> None:
        self.op = op
        self.build = build
        self.element = op.operands[-1].type.element

    def __getitem__(self, name: str) -> Term:
        return Term(self.build, self._operand(name))

    def _operand(self, name: str) -> Value:
        if self.op.spec.registered:
            return self.op.operand(name)
        definition = protos.op_def(self.op.name.removeprefix("tf."))
        assert definition is not None
        return self.op.operands[[port.name for port in definition.input_arg].index(name)]

    def constant(self, number: int) -> Term:
        return Term(self.build, build_constant(self.build, number, self.element))

    def read(self, name: str) -> Term:
        return Term(self.build, read_variable(self.build, self._operand(name), self.element))

    def assign(self, name: str, term: Term) -> None:
        build_assign(self.build, self._operand(name), term.value)


def read_variable(build: Builder, handle: Value, element: Type) -> Value:
    return build_read(build, handle, value_type_of(handle) or TensorType(None, element))


def _shares_a_variable(op: Operation) -> bool:
    """Whether two of the op's handles are known to reach one variable, here or through a caller."""
    slots, module = handles(op.operands), op.enclosing(Module)
    if len(slots) < 2 or module is None:
        return False
    aliases = analysis_of(module, ResourceAliases)
    resources = [resource for slot in slots for resource in aliases.possible_resources(slot) if resource is not UNKNOWN]
    return len(set(map(variable_key, slots))) < len(slots) or len(set(resources)) < len(resources)


def updating(*names: str, rules: RuleSet = decompositions) -> Callable[[Callable[[Update], None]], Rule]:
    def register(spell_out: Callable[[Update], None]) -> Rule:
        @wraps(spell_out)
        def rule(op: Operation, build: Builder) -> Sequence[Value] | None:
            if "update_slots" in op.spec.attributes and not op.get_flag("update_slots"):
                return None
            if _shares_a_variable(op) and not take_hazard(op, _SHARED_SLOTS):
                return None
            spell_out(Update(op, build))
            return ()

        return rules(*names)(rule)

    return register


@updating("tf.AssignAddVariableOp")
def assign_add(update: Update) -> None:
    update.assign("resource", update.read("resource") + update["value"])


@updating("tf.AssignSubVariableOp")
def assign_sub(update: Update) -> None:
    update.assign("resource", update.read("resource") - update["value"])


@updating("tf.ResourceApplyGradientDescent")
def gradient_descent(update: Update) -> None:
    update.assign("var", update.read("var") - update["alpha"] * update["delta"])


@updating("tf.ResourceApplyMomentum")
def momentum(update: Update) -> None:
    lr, grad, momentum = update["lr"], update["grad"], update["momentum"]
    accum = update.read("accum") * momentum + grad
    update.assign("accum", accum)
    step = grad * lr + accum * (momentum * lr) if update.op.get_flag("use_nesterov") else accum * lr
    update.assign("var", update.read("var") - step)


@updating("tf.ResourceApplyKerasMomentum")
def keras_momentum(update: Update) -> None:
    decayed = update.read("accum") * update["momentum"]
    descent = update["grad"] * update["lr"]
    accum = decayed - descent
    update.assign("accum", accum)
    step = accum * update["momentum"] - descent if update.op.get_flag("use_nesterov") else accum
    update.assign("var", update.read("var") + step)


@decompositions("tf.ResourceApplyAdagrad")
def adagrad_without_epsilon(op: Operation, build: Builder) -> Sequence[Value]:
    *others, grad = op.operands
    zero = build_constant(build, 0, grad.type.element)
    return build.op("tf.ResourceApplyAdagradV2", [*others, zero, grad], (), own_attributes(op)).results


@updating("tf.ResourceApplyAdagradV2")
def adagrad(update: Update) -> None:
    grad = update["grad"]
    accum = update.read("accum") + grad * grad
    step = update["lr"] * grad / (accum.apply("Sqrt") + update["epsilon"])
    update.assign("var", update.read("var") - step)
    update.assign("accum", accum)


@updating("tf.ResourceApplyProximalAdagrad")
def proximal_adagrad(update: Update) -> None:
    one, zero, grad, l1 = update.constant(1), update.constant(0), update["grad"], update["l1"]
    accum = update.read("accum") + grad.apply("Square")
    lr = update["lr"] * accum.apply("Rsqrt")
    moved = update.read("var") - grad * lr
    shrunk = moved.apply("Sign") * (moved.apply("Abs") - lr * l1).apply("Maximum", zero)
    update.assign(
        "var", l1.apply("Greater", zero, element=I1).where(shrunk, moved) / one.apply("Add", lr * update["l2"])
    )
    update.assign("accum", accum)


@updating("tf.ResourceApplyAdam")
def adam(update: Update) -> None:
    one, grad, beta1, beta2 = update.constant(1), update["grad"], update["beta1"], update["beta2"]
    alpha = update["lr"] * ((one - update["beta2_power"]).apply("Sqrt") / (one - update["beta1_power"]))
    m = beta1 * update.read("m") + (one - beta1) * grad
    v = beta2 * update.read("v") + (one - beta2) * grad.apply("Square")
    direction = m * beta1 + (one - beta1) * grad if update.op.get_flag("use_nesterov") else m
    step = alpha * direction / (v.apply("Sqrt") + update["epsilon"])
    update.assign("var", update.read("var") - step)
    update.assign("m", m)
    update.assign("v", v)


@updating("tf.ResourceApplyRMSProp")
def rms_prop(update: Update) -> None:
    one, grad, rho = update.constant(1), update["grad"], update["rho"]
    ms = update.read("ms") * rho + grad.apply("Square") * (one - rho)
    update.assign("ms", ms)
    _descend_with_momentum(update, lambda: ms)


@updating("tf.ResourceApplyCenteredRMSProp")
def centered_rms_prop(update: Update) -> None:
    one, grad, rho = update.constant(1), update["grad"], update["rho"]
    ms = grad * grad * (one - rho) + update.read("ms") * rho
    update.assign("ms", ms)
    mg = grad * (one - rho) + update.read("mg") * rho
    update.assign("mg", mg)
    _descend_with_momentum(update, lambda: ms - mg.apply("Square"))


def _descend_with_momentum(update: Update, variance: Callable[[], Term]) -> None:
    decayed = update["momentum"] * update.read("mom")
    mom = decayed + update["lr"] * update["grad"] / (variance() + update["epsilon"]).apply("Sqrt")
    update.assign("mom", mom)
    update.assign("var", update.read("var") - mom)


@updating("tf.ResourceApplyFtrl", "tf.ResourceApplyFtrlV2")
def ftrl(update: Update) -> None:
    shrinkage = update["l2_shrinkage"] if update.op.name.endswith("V2") else update.constant(0)
    two, grad, lr, power = update.constant(2), update["grad"], update["lr"], update["lr_power"]
    is_scaled = update.op.get_flag("multiply_linear_by_lr")

    def scaled(term: Term) -> Term:
        return term * lr if is_scaled else term

    def per_rate(term: Term) -> Term:
        return term if is_scaled else term / lr

    shrunk = grad + two * (shrinkage * update.read("var"))
    accum = update.read("accum") + grad.apply("Square")
    change = scaled(shrunk) - per_rate(accum**-power - update.read("accum") ** -power) * update.read("var")
    update.assign("linear", update.read("linear") + change)
    quadratic = per_rate(accum**-power) + scaled(two * update["l2"])
    lowest = -scaled(update["l1"])
    clipped = update.read("linear").apply("ClipByValue", lowest, scaled(update["l1"]))
    excess = clipped - update.read("linear")
    var = excess / quadratic
    if not _is_positive(update["l2"].value) and not take_hazard(update.op, _EMPTY_ACCUMULATOR):
        zero = update.constant(0)
        var = excess.apply("Abs").apply("Greater", zero, element=I1).where(var, zero)
    update.assign("var", var)
    update.assign("accum", accum)


def _is_positive(value: Value) -> bool:
    return (splat_value(constant_of(value)) or 0).real > 0


@decompositions("tf.ResourceGather")
def gather(op: Operation, build: Builder) -> Value | None:
    handle, indices = op.operands
    batch_dims = op.get_int("batch_dims") or 0
    if batch_dims < 0:  # It counts from the end of the indices, but an axis would from the end of the variable.
        return None
    table = read_variable(build, handle, op.result.type.element)
    axis = build_constant(build, batch_dims, I64)
    marker = {name: value for name, value in op.attributes.items() if name == OUTSIDE_COMPILATION}
    return build.op("tf.GatherV2", [table, indices, axis], op.result_types, {"batch_dims": batch_dims, **marker}).result


@decompositions("tf.ResourceScatterAdd", "tf.ResourceScatterUpdate")
def scatter(op: Operation, build: Builder) -> Sequence[Value]:
    handle, indices, updates = op.operands
    old = read_variable(build, handle, updates.type.element)
    if not updates.type.rank and not take_hazard(op, _SCALAR_UPDATE):
        updates = spread(build, updates, old, indices)
    shape, element = indices.type.shape, indices.type.element
    type = TensorType(None if shape is None else (*shape, 1), element)
    rows = build("tf.ExpandDims", indices, build_constant(build, -1, element), type=type)
    build_assign(build, handle, build(op.name.replace("Resource", "Tensor"), old, rows, updates, bad_indices_policy=""))
    return ()


def spread(build: Builder, updates: Value, table: Value, indices: Value) -> Value:
    """Repeat a scalar for every element of the rows that `indices` choose."""
    outer, inner = indices.type.shape, table.type.shape
    shape = None if outer is None or inner is None else (*outer, *inner[1:])
    type = TensorType(shape, updates.type.element)
    rows = build("tf.GatherV2", table, indices, build_constant(build, 0, I64), type=type, batch_dims=0)
    sizes = build("tf.Shape", rows, type=TensorType((DYNAMIC if shape is None else len(shape),), I64))
    return build("tf.BroadcastTo", updates, sizes, type=type)


@decompositions("tf.VariableShape")
def variable_shape(op: Operation, build: Builder) -> Value | None:
    type = value_type_of(op.operands[0])
    return build("tf.Shape", build_read(build, op.operands[0], type), like=op) if type else None


@decompositions("tf.CollectiveReduceV2")
def drop_ordering_token(op: Operation, build: Builder) -> Sequence[Value] | None:
    """With no token, the op is ordered against all others that have none."""
    if len(op.operands_named("ordering_token")) != 1:
        return None
    return build.op(op.name, op.operands[:-1], op.result_types, own_attributes(op)).results


_COUNTER_WORDS = {1: 2, 2: 1, 3: 2}
"""By algorithm: Philox, ThreeFry, and automatic choice, which is counted as Philox is."""


@decompositions("tf.RngReadAndSkip")
def skip_random_numbers(op: Operation, build: Builder) -> Value | None:
    """The state is the words of a counter, lowest first, and then a key. The result is the old state, padded."""
    handle, algorithm, delta = op.operands
    words = _COUNTER_WORDS.get(chosen[0]) if (chosen := constant_ints(algorithm)) and len(chosen) == 1 else None
    type = value_type_of(handle)
    if words is None or type is not TensorType((words + 1,), I64) or op.result.type is not TensorType((3,), I64):
        return None
    signed, unsigned = TensorType((), I64), TensorType((), UI64)
    state = build_read(build, handle, type)
    *counter, key = build.op("tf.Unpack", [state], [signed] * (words + 1), {"axis": 0}).results
    carry = Term(build, build("tf.Mul", build_constant(build, 256, UI64), delta, type=unsigned))
    zero, one = Term(build, build_constant(build, 0, UI64)), Term(build, build_constant(build, 1, UI64))
    advanced = []
    for word in counter:
        old = Term(build, build("tf.Cast", word, type=unsigned, Truncate=False))
        new = old + carry
        advanced.append(build("tf.Cast", new.value, type=signed, Truncate=False))
        carry = new.apply("Less", old, element=I1).where(one, zero)
    build_assign(build, handle, build("tf.Pack", *advanced, key, type=type, axis=0))
    padding = DenseElementsAttr.of(TensorType((1, 2), I64), [0, 2 - words])
    return build("tf.Pad", state, build_constant(build, padding), like=op)
