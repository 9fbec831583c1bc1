"""Changes of colour space, hue, saturation and contrast."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import item, stack, total, widened
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Tensor,
    full,
    product,
    where,
)


def _channels(images: Tensor) -> list[Tensor]:
    require(images.static_size(-1) == 3, "it needs three channels")
    return [item(widened(images), -1, index) for index in range(3)]


def _hsv(images: Tensor) -> list[Tensor]:
    red, green, blue = _channels(images)
    value = red.at_least(green).at_least(blue)
    spread = value - red.at_most(green).at_most(blue)
    unless_red = where(green.equals(value), (blue - red) / spread + 2, (red - green) / spread + 4)
    hue = where(spread > 0, where(red.equals(value), (green - blue) / spread, unless_red) / 6, 0)
    return [where(hue < 0, hue + 1, hue), where(value > 0, spread / value, 0), value]


def _rgb(hue: Tensor, saturation: Tensor, value: Tensor) -> Tensor:
    red, green, blue = ((hue * 6 - centre).apply("abs") for centre in (3, 2, 4))
    pure = [each.at_least(0).at_most(1) for each in (red - 1, 2 - green, 2 - blue)]
    return stack([(1 - saturation + saturation * each) * value for each in pure], -1)


@lowers("RGBToHSV")
def to_hsv(images: Tensor) -> Tensor:
    return stack(_hsv(images), -1)


@lowers("HSVToRGB")
def to_rgb(images: Tensor) -> Tensor:
    return _rgb(*_channels(images))


@lowers("AdjustHue")
def adjust_hue(images: Tensor, delta: Tensor) -> Tensor:
    hue, saturation, value = _hsv(images)
    turned = hue + delta.astype(hue.element)
    return _rgb(turned - turned.apply("floor"), saturation, value)


@lowers("AdjustSaturation")
def adjust_saturation(images: Tensor, scale: Tensor) -> Tensor:
    hue, saturation, value = _hsv(images)
    return _rgb(hue, (saturation * scale.astype(hue.element)).at_least(0).at_most(1), value)


@lowers("AdjustContrastv2")
def adjust_contrast(images: Tensor, factor: Tensor) -> Tensor:
    images, others = widened(images), [*range(images.rank - 3), images.rank - 1]
    mean = total(images, -3, -2) / full((), product(images.shape[-3:-1]), images.element)
    mean = mean.broadcast(images.shape, others)
    return (images - mean) * factor.astype(images.element) + mean
