"""Elementwise arithmetic. Integers wrap around, and dividing one by zero is an error."""

from tfx_opt.kernels.arrays import Array
from tfx_opt.kernels.dtypes import Kind
from tfx_opt.kernels.registry import elementwise


@elementwise("tf.Add", "tf.AddV2", takes=Kind.NUMBER | Kind.STRING)
def add(x: Array, y: Array) -> Array:
    return x + y


@elementwise("tf.Sub", takes=Kind.NUMBER)
def subtract(x: Array, y: Array) -> Array:
    return x - y


@elementwise("tf.Mul", takes=Kind.NUMBER)
def multiply(x: Array, y: Array) -> Array:
    return x * y
