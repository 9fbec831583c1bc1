from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.ir import DYNAMIC, F32, F64, I32, AttributeLike, DenseArrayAttr, FloatAttr, Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.locations import fuse
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.ir.types import BF16
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.pins import is_pinned
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_ACTIVATIONS = ("tf.Elu", "tf.Relu", "tf.Relu6")
_RULES, _TRUSTING_RULES = RuleSet(), RuleSet()


@function_pass("tf-fused-kernel-matcher")
def match_fused_kernels(function: Func, *, unknown_filters: bool = False) -> None:
    """Fuse a `Conv2D` or `MatMul` with the `BiasAdd` after it, and with a `Relu`, `Relu6` or `Elu` after that.

    The result is a `_FusedConv2D` or a `_FusedMatMul`, which only TensorFlow's own runtime knows. Ops are fused if
    they share a device that has such a kernel for their type. A GPU has only that for a convolution with a `Relu`.

    The fused convolution has no groups. `unknown-filters` assumes, with a warning, that an unranked filter has none.
    """
    apply_rules(function, _RULES)
    if unknown_filters:
        apply_rules(function, _TRUSTING_RULES)


@_RULES("tf.Conv2D")
def fuse_convolution(op: Operation, build: Rewriter) -> bool:
    chain = _convolution_chain(op)
    if not chain or _may_have_groups(op):
        return False
    _replace_convolution(chain, build)
    return True


@_TRUSTING_RULES("tf.Conv2D")
def fuse_unknown_convolution(op: Operation, build: Rewriter) -> bool:
    chain = _convolution_chain(op)
    if not chain or op.operand_types[1].shape is not None:
        return False
    if not take_hazard(op, "this convolution is fused though it may have groups, on which the fused op fails"):
        return False
    _replace_convolution(chain, build)
    return True


def _convolution_chain(op: Operation) -> list[Operation]:
    chain = _fusible_chain(op)
    if not chain or op.result.type.element not in (F32, F64):
        return []
    if op.get_str("data_format") != chain[1].get_str("data_format"):
        return []
    return [] if _is_on_gpu(op) and chain[-1].name != "tf.Relu" else chain


def _replace_convolution(chain: list[Operation], build: Rewriter) -> None:
    counts: dict[str, AttributeLike] = {
        "TArgs": [chain[0].result.type.element],
        "num_args": 1,
        OPERAND_SEGMENTS: DenseArrayAttr(I32, (1, 1, 1, 0)),
    }
    _replace(chain, "tf._FusedConv2D", counts, build)


@_RULES("tf.MatMul")
def fuse_product(op: Operation, build: Rewriter) -> bool:
    chain = _fusible_chain(op)
    if not chain or op.result.type.element not in (F32, BF16) or _is_on_gpu(op):
        return False
    _replace(chain, "tf._FusedMatMul", {}, build)
    return True


def _fusible_chain(op: Operation) -> list[Operation]:
    """The op, its bias addition, and the activation if there is one; or nothing. What XLA compiles, it fuses itself."""
    bias = _next_in_chain(op, "tf.BiasAdd")
    if bias is None or not isinstance(op.parent, Func):
        return []
    activation = _next_in_chain(bias, *_ACTIVATIONS)
    return [op, bias, activation] if activation else [op, bias]


def _next_in_chain(op: Operation, *names: str) -> Operation | None:
    if op.result.use_count != 1:
        return None
    [(user, index)] = op.result.uses
    is_beside = user.block is op.block and (user.get_str(DEVICE) or "") == (op.get_str(DEVICE) or "")
    return user if user.name in names and index == 0 and is_beside and not is_pinned(user, at=user) else None


def _is_on_gpu(op: Operation) -> bool:
    device = parse_device(op.get_str(DEVICE) or "")
    return device is not None and device.type == "GPU"


def _may_have_groups(convolution: Operation) -> bool:
    """The fused kernel refuses a filter that has fewer channels than the image."""
    image, filter = convolution.operand_types
    if image.shape is None or filter.shape is None:
        return True
    channels = image.shape[(convolution.get_str("data_format") or "").index("C")]
    return channels == DYNAMIC or channels != filter.shape[2]


def _replace(chain: list[Operation], name: str, attributes: dict[str, AttributeLike], build: Rewriter) -> None:
    first, bias, last = chain[0], chain[1], chain[-1]
    kept = {key: value for key, value in first.attributes.items() if key not in ("grad_a", "grad_b")}
    steps = [op.name.removeprefix("tf.") for op in chain[1:]]
    build.move_to(bias)
    fused = build.op(
        name,
        [*first.operands, bias.operands[1]],
        last.result_types,
        {**kept, **attributes, "fused_ops": steps, "epsilon": FloatAttr.of(0.0, F32)},
        location=fuse([op.location for op in chain]),
    )
    build.replace(last, fused.results)
    for op in reversed(chain[:-1]):
        build.erase(op)
