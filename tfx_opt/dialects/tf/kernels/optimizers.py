"""The fused update rules of TensorFlow's optimizers. Operands have the names that the ops give them."""

from collections.abc import Sequence

import numpy as np

from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.arrays import Array, check_scalars, check_shape, widen
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require


def _read(variables: Sequence[Variable], grad: Array, *scalars: Array) -> list[Array]:
    """The variables' values, once the operands are known to fit them."""
    check_scalars(*scalars)
    values = [widen(variable.read_tensor()) for variable in variables]
    for value in values:
        check_shape(grad, value.shape, "a gradient")
        require(value.dtype == grad.dtype, f"cannot apply a {grad.dtype} gradient to {value.dtype}")
    return values


def _write(variables: Sequence[Variable], *values: Array) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.value = np.asarray(value, variable.read_tensor().dtype)


@kernel("tf.ResourceApplyGradientDescent", takes=Kind.INEXACT)
def gradient_descent(variable: Variable, alpha: Array, delta: Array) -> None:
    (var,) = _read([variable], delta, alpha)
    _write([variable], var - delta * alpha)


def _proximal(var: Array, grad: Array, rate: Array, l1: Array, l2: Array) -> Array:
    stepped = var - grad * rate
    return np.sign(stepped) * np.maximum(np.abs(stepped) - rate * np.maximum(l1, 0), 0) / (1 + l2 * rate)


@kernel("tf.ResourceApplyProximalGradientDescent", takes=Kind.FLOAT)
def proximal_gradient_descent(variable: Variable, alpha: Array, l1: Array, l2: Array, delta: Array) -> None:
    (var,) = _read([variable], delta, alpha, l1, l2)
    _write([variable], _proximal(var, delta, alpha, l1, l2))


@kernel("tf.ResourceApplyMomentum", takes=Kind.INEXACT)
def apply_momentum(
    slots: list[Variable], lr: Array, grad: Array, momentum: Array, *, use_nesterov: bool = False
) -> None:
    var, accum = _read(slots, grad, lr, momentum)
    accum = accum * momentum + grad
    _write(slots, var - (grad * lr + accum * momentum * lr if use_nesterov else accum * lr), accum)


@kernel("tf.ResourceApplyKerasMomentum", takes=Kind.INEXACT)
def keras_momentum(
    slots: list[Variable], lr: Array, grad: Array, momentum: Array, *, use_nesterov: bool = False
) -> None:
    var, accum = _read(slots, grad, lr, momentum)
    accum = accum * momentum - grad * lr
    _write(slots, var + (accum * momentum - grad * lr if use_nesterov else accum), accum)


@kernel("tf.ResourceApplyAdagradV2", takes=Kind.INEXACT)
def adagrad(slots: list[Variable], lr: Array, epsilon: Array, grad: Array, *, update_slots: bool = True) -> None:
    var, accum = _read(slots, grad, lr, epsilon)
    accum = accum + grad * grad if update_slots else accum
    _write(slots, var - grad * lr / (np.sqrt(accum) + epsilon), accum)


@kernel("tf.ResourceApplyAdagrad", takes=Kind.INEXACT)
def adagrad_without_epsilon(slots: list[Variable], lr: Array, grad: Array, *, update_slots: bool = True) -> None:
    adagrad(slots, lr, np.zeros_like(lr), grad, update_slots=update_slots)


@kernel("tf.ResourceApplyProximalAdagrad", takes=Kind.FLOAT)
def proximal_adagrad(slots: list[Variable], lr: Array, l1: Array, l2: Array, grad: Array) -> None:
    var, accum = _read(slots, grad, lr, l1, l2)
    accum = accum + grad * grad
    _write(slots, _proximal(var, grad, lr / np.sqrt(accum), l1, l2), accum)


@kernel("tf.ResourceApplyAdadelta", takes=Kind.INEXACT)
def adadelta(slots: list[Variable], lr: Array, rho: Array, epsilon: Array, grad: Array) -> None:
    var, accum, accum_update = _read(slots, grad, lr, rho, epsilon)
    accum = accum * rho + grad * grad * (1 - rho)
    update = np.sqrt(accum_update + epsilon) / np.sqrt(accum + epsilon) * grad
    _write(slots, var - update * lr, accum, accum_update * rho + update * update * (1 - rho))


@kernel("tf.ResourceApplyAdam", "tf.ResourceApplyAdamWithAmsgrad", takes=Kind.INEXACT)
def adam(
    slots: list[Variable], beta1_power: Array, beta2_power: Array, lr: Array, beta1: Array, beta2: Array,
    epsilon: Array, grad: Array, *, use_nesterov: bool = False,
) -> None:  # fmt: skip
    """AMSGrad has one more slot, for the greatest `v` so far."""
    var, m, v, *peaks = _read(slots, grad, beta1_power, beta2_power, lr, beta1, beta2, epsilon)
    alpha = lr * np.sqrt(1 - beta2_power) / (1 - beta1_power)
    m = m + (grad - m) * (1 - beta1)
    v = v + (grad * grad - v) * (1 - beta2)
    peaks = [np.maximum(peak, v) for peak in peaks]
    direction = grad * (1 - beta1) + beta1 * m if use_nesterov else m
    _write(slots, var - direction * alpha / (np.sqrt(peaks[0] if peaks else v) + epsilon), m, v, *peaks)


@kernel("tf.ResourceApplyAdaMax", takes=Kind.FLOAT)
def adamax(
    slots: list[Variable],
    beta1_power: Array,
    lr: Array,
    beta1: Array,
    beta2: Array,
    epsilon: Array,
    grad: Array,
) -> None:
    var, m, v = _read(slots, grad, beta1_power, lr, beta1, beta2, epsilon)
    m = m + (grad - m) * (1 - beta1)
    v = np.maximum(beta2 * v, np.abs(grad))
    _write(slots, var - lr / (1 - beta1_power) * (m / (v + epsilon)), m, v)


@kernel("tf.ResourceApplyRMSProp", takes=Kind.INEXACT)
def rms_prop(slots: list[Variable], lr: Array, rho: Array, momentum: Array, epsilon: Array, grad: Array) -> None:
    var, ms, mom = _read(slots, grad, lr, rho, momentum, epsilon)
    ms = ms + (grad * grad - ms) * (1 - rho)
    mom = mom * momentum + grad * lr / np.sqrt(ms + epsilon)
    _write(slots, var - mom, ms, mom)


@kernel("tf.ResourceApplyCenteredRMSProp", takes=Kind.INEXACT)
def centered_rms_prop(
    slots: list[Variable], lr: Array, rho: Array, momentum: Array, epsilon: Array, grad: Array
) -> None:
    var, mg, ms, mom = _read(slots, grad, lr, rho, momentum, epsilon)
    ms = ms + (grad * grad - ms) * (1 - rho)
    mg = mg + (grad - mg) * (1 - rho)
    mom = mom * momentum + grad * lr / np.sqrt(ms - mg * mg + epsilon)
    _write(slots, var - mom, mg, ms, mom)


@kernel("tf.ResourceApplyFtrlV2", takes=Kind.FLOAT)
def ftrl(
    slots: list[Variable], grad: Array, lr: Array, l1: Array, l2: Array, l2_shrinkage: Array, lr_power: Array,
    *, multiply_linear_by_lr: bool = False,
) -> None:  # fmt: skip
    var, accum, linear = _read(slots, grad, lr, l1, l2, l2_shrinkage, lr_power)
    new_accum = accum + grad * grad
    scale = lr if multiply_linear_by_lr else np.ones_like(lr)
    old_power, new_power = (x**-lr_power * (scale / lr) for x in (accum, new_accum))
    linear = linear + ((grad + 2 * l2_shrinkage * var) * scale - (new_power - old_power) * var)
    threshold = l1 * scale
    shrunk = (threshold * np.sign(linear) - linear) / (new_power + 2 * l2 * scale)
    _write(slots, np.where(np.abs(linear) > threshold, shrunk, 0), new_accum, linear)


@kernel("tf.ResourceApplyFtrl", takes=Kind.FLOAT)
def ftrl_without_shrinkage(
    slots: list[Variable], grad: Array, lr: Array, l1: Array, l2: Array, lr_power: Array,
    *, multiply_linear_by_lr: bool = False,
) -> None:  # fmt: skip
    ftrl(slots, grad, lr, l1, l2, np.zeros_like(lr), lr_power, multiply_linear_by_lr=multiply_linear_by_lr)


@kernel("tf.ResourceApplyAddSign", takes=Kind.FLOAT)
def add_sign(slots: list[Variable], lr: Array, alpha: Array, sign_decay: Array, beta: Array, grad: Array) -> None:
    var, m = _read(slots, grad, lr, alpha, sign_decay, beta)
    m = m * beta + grad * (1 - beta)
    _write(slots, var - lr * (alpha + sign_decay * np.sign(grad) * np.sign(m)) * grad, m)


@kernel("tf.ResourceApplyPowerSign", takes=Kind.FLOAT)
def power_sign(slots: list[Variable], lr: Array, logbase: Array, sign_decay: Array, beta: Array, grad: Array) -> None:
    var, m = _read(slots, grad, lr, logbase, sign_decay, beta)
    m = m * beta + grad * (1 - beta)
    _write(slots, var - lr * np.exp(logbase * sign_decay * np.sign(grad) * np.sign(m)) * grad, m)
