"""Rules for the composite ops on variables that TensorFlow does not decompose, as XLA has kernels for them."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.variables import build_assign, value_type_of
from tfx_opt.dialects.tf.rules.decomposition import Term, Update, read_variable, spread, updating
from tfx_opt.ir import DYNAMIC, I1, I32, Builder, FloatType, Operation, TensorType, Value
from tfx_opt.rewrite.attribute_values import own_attributes
from tfx_opt.rewrite.rule_set import RuleSet

further_decompositions = rules = RuleSet()


@updating("tf.ResourceApplyAdadelta", rules=rules)
def adadelta(update: Update) -> None:
    one, grad, rho, epsilon = update.constant(1), update["grad"], update["rho"], update["epsilon"]
    accum = update.read("accum") * rho + grad * grad * (one - rho)
    step = (update.read("accum_update") + epsilon).apply("Sqrt") * (accum + epsilon).apply("Rsqrt") * grad
    update.assign("accum", accum)
    update.assign("var", update.read("var") - step * update["lr"])
    update.assign("accum_update", update.read("accum_update") * rho + step * step * (one - rho))


def _average(update: Update, name: str, sample: Term, decay: str) -> Term:
    old = update.read(name)
    new = old + (sample - old) * (update.constant(1) - update[decay])
    update.assign(name, new)
    return new


@updating("tf.ResourceApplyAdaMax", rules=rules)
def adamax(update: Update) -> None:
    m = _average(update, "m", update["grad"], "beta1")
    v = (update["beta2"] * update.read("v")).apply("Maximum", update["grad"].apply("Abs"))
    update.assign("v", v)
    rate = update["lr"] / (update.constant(1) - update["beta1_power"])
    update.assign("var", update.read("var") - rate * (m / (v + update["epsilon"])))


@updating("tf.ResourceApplyAdamWithAmsgrad", rules=rules)
def amsgrad(update: Update) -> None:
    one, grad = update.constant(1), update["grad"]
    alpha = update["lr"] * (one - update["beta2_power"]).apply("Sqrt") / (one - update["beta1_power"])
    m, v = _average(update, "m", grad, "beta1"), _average(update, "v", grad * grad, "beta2")
    highest = update.read("vhat").apply("Maximum", v)
    update.assign("vhat", highest)
    update.assign("var", update.read("var") - m * alpha / (highest.apply("Sqrt") + update["epsilon"]))


@updating("tf.ResourceApplyAddSign", "tf.ResourceApplyPowerSign", rules=rules)
def by_agreement_of_signs(update: Update) -> None:
    grad = update["grad"]
    agreement = update["sign_decay"] * grad.apply("Sign") * _average(update, "m", grad, "beta").apply("Sign")
    is_added = update.op.name.endswith("AddSign")
    scale = update["alpha"] + agreement if is_added else (update["logbase"] * agreement).apply("Exp")
    update.assign("var", update.read("var") - update["lr"] * scale * grad)


@updating("tf.ResourceApplyProximalGradientDescent", rules=rules)
def proximal_descent(update: Update) -> None:
    zero, alpha = update.constant(0), update["alpha"]
    moved = update.read("var") - update["delta"] * alpha
    shrunk = moved.apply("Sign") * (moved.apply("Abs") - alpha * update["l1"].apply("Maximum", zero)).apply(
        "Maximum", zero
    )
    update.assign("var", shrunk / (update.constant(1) + update["l2"] * alpha))


@rules("tf.ResourceScatterSub", "tf.ResourceScatterMax", "tf.ResourceScatterMin")
def scatter_rows(op: Operation, build: Builder) -> Sequence[Value]:
    handle, indices, updates = op.operands
    old, shape = read_variable(build, handle, updates.type.element), indices.type.shape
    type = TensorType(None if shape is None else (*shape, 1), indices.type.element)
    rows = build("tf.ExpandDims", indices, build_constant(build, -1, I32), type=type)
    updates = updates if updates.type.rank else spread(build, updates, old, indices)
    build_assign(build, handle, build(op.name.replace("Resource", "Tensor"), old, rows, updates, type=old.type))
    return ()


@rules("tf.ResourceScatterMul", "tf.ResourceScatterDiv")
def scale_rows(op: Operation, build: Builder) -> Sequence[Value] | None:
    """An index may repeat, so the factors of each row are multiplied first."""
    handle, indices, updates = op.operands
    shape = (value_type_of(handle) or handle.type).shape
    if (
        not shape
        or shape[0] == DYNAMIC
        or (op.name.endswith("Div") and not isinstance(updates.type.element, FloatType))
    ):
        return None
    old = read_variable(build, handle, updates.type.element)
    updates = updates if updates.type.rank else spread(build, updates, old, indices)
    count = build_constant(build, shape[0], I32)
    factors = build("tf.UnsortedSegmentProd", updates, indices, count, type=old.type)
    build_assign(build, handle, build(f"tf.{op.name[-3:]}", old, factors, type=old.type))
    return ()


@rules(*[f"tf.ResourceScatterNd{kind}" for kind in ("Update", "Add", "Sub", "Max", "Min")])
@rules("tf.ResourceStridedSliceAssign")
def update_elements(op: Operation, build: Builder) -> Sequence[Value]:
    handle, *others = op.operands
    old = read_variable(build, handle, others[-1].type.element)
    name = op.name.replace("ResourceScatterNd", "TensorScatter").replace(
        "ResourceStridedSliceAssign", "TensorStridedSliceUpdate"
    )
    masks = {key: value for key, value in own_attributes(op).items() if key.endswith("_mask")}
    build_assign(build, handle, build.op(name, [old, *others], [old.type], masks).result)
    return ()


@rules("tf.ResourceGatherNd")
def gather_elements(op: Operation, build: Builder) -> Value:
    handle, indices = op.operands
    return build("tf.GatherNd", read_variable(build, handle, op.result.type.element), indices, like=op)


@rules("tf.VarIsInitializedOp")
def is_initialized(op: Operation, build: Builder) -> Value:
    return build_constant(build, 1, I1)


@rules("tf.DisableCopyOnRead")
def no_copies(op: Operation, build: Builder) -> Sequence[Value]:
    return ()
