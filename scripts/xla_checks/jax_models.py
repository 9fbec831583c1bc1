"""Small models written in JAX. Each is a function, its weights, the shapes of its input and two that fit them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

Weights = dict[str, Any]


class JaxModel(NamedTuple):
    function: Callable[[Weights, Any], Any]
    weights: dict[str, tuple[int, ...]]
    symbolic_shape: str
    shapes: tuple[tuple[int, ...], ...]
    dtype: type = np.float32
    platforms: tuple[str, ...] = ("cpu",)
    has_gradient: bool = True


def _convolve(x: Any, kernel: Any, stride: int) -> Any:
    return lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def _pool(x: Any) -> Any:
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "SAME")


def convnet(w: Weights, images: Any) -> Any:
    x = _pool(jax.nn.relu(_convolve(images, w["first"], 1) + w["bias"]))
    x = jax.nn.silu(_convolve(x, w["second"], 2))
    return jax.nn.log_softmax(x.reshape(x.shape[0], -1) @ w["dense"])


def any_size(w: Weights, images: Any) -> Any:
    """Open heights and widths make the paddings open too."""
    return _pool(_convolve(images, w["first"], 2)).mean(axis=(1, 2))


def _normalised(x: Any) -> Any:
    return (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)


def transformer(w: Weights, tokens: Any) -> Any:
    batch, length = tokens.shape
    x = w["embedding"][tokens] + w["positions"]
    is_earlier = jnp.tril(jnp.ones((length, length), bool))

    def layer(x: Any, own: tuple[Any, ...]) -> tuple[Any, None]:
        qkv, out, up, down = own
        q, k, v = jnp.split((_normalised(x) @ qkv).reshape(batch, length, 4, 24), 3, axis=-1)
        scores = jnp.where(is_earlier, jnp.einsum("bqhd,bkhd->bhqk", q, k) / 8**0.5, -1e9)
        x += jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), v).reshape(batch, length, 32) @ out
        return x + jax.nn.gelu(_normalised(x) @ up, approximate=False) @ down, None

    x, _ = lax.scan(layer, x, (w["qkv"], w["out"], w["up"], w["down"]))
    return _normalised(x) @ w["embedding"].T


def control_flow(w: Weights, x: Any) -> Any:
    x = lax.fori_loop(0, x.shape[0], lambda i, x: jnp.tanh(x @ w["square"]).at[i].add(1.0), x)
    x = lax.cond(x.sum() > 0, jnp.sort, lambda x: jnp.cumsum(x, axis=0), x)
    noise = jax.random.normal(jax.random.key(0), x.shape)
    best, _ = lax.top_k(x.reshape(-1), x.shape[0])
    padded = jnp.pad(x + noise, ((1, x.shape[0]), (0, 0)))
    return jnp.concatenate([padded[::2].argmax(1).astype(x.dtype), best])


def by_platform(w: Weights, x: Any) -> Any:
    return lax.platform_dependent(x @ w["square"], cpu=jnp.sin, default=jnp.cos)


_CONVNET = {"first": (3, 3, 3, 8), "bias": (8,), "second": (3, 3, 8, 16), "dense": (256, 10)}
_TRANSFORMER = {
    "embedding": (50, 32),
    "positions": (12, 32),
    "qkv": (2, 32, 96),
    "out": (2, 32, 32),
    "up": (2, 32, 64),
    "down": (2, 64, 32),
}
MODELS = {
    "convnet": JaxModel(convnet, _CONVNET, "b, 16, 16, 3", ((2, 16, 16, 3), (5, 16, 16, 3))),
    "transformer": JaxModel(transformer, _TRANSFORMER, "b, 12", ((3, 12), (1, 12)), np.int32),
    "any-size": JaxModel(
        any_size, {"first": (3, 3, 3, 8)}, "b, 4*h, w + 8, 3", ((2, 8, 9, 3), (1, 12, 14, 3)), has_gradient=False
    ),
    "control-flow": JaxModel(control_flow, {"square": (6, 6)}, "b, 6", ((3, 6), (4, 6)), has_gradient=False),
    "by-platform": JaxModel(by_platform, {"square": (6, 6)}, "2, 6", ((2, 6), (2, 6)), platforms=("tpu", "cpu")),
}
