"""Images and Fourier transforms."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC
from tfx_opt.shapes.dims import SCALAR, Dims, at_least, joined, part, require, same_size, with_rank


@shape_of("ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResizeNearestNeighborGrad ScaleAndTranslate")
def resize(op: Query) -> Dims:
    batch, _, _, channels = op.ranked(0, 4)
    same_size(*op.ranked(1, 1), 2)
    height, width = op.ints(1) or (DYNAMIC, DYNAMIC)
    return batch, height, width, channels


@shape_of("ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad")
def resize_gradient(op: Query) -> Dims:
    return op.shape(1)


@shape_of("CropAndResize")
def crop_and_resize(op: Query) -> Dims:
    height, width = op.ints(3) or (DYNAMIC, DYNAMIC)
    return same_size(op.ranked(1, 2)[0], *op.ranked(2, 1)), height, width, op.ranked(0, 4)[3]


@shape_of("AdjustContrastv2 AdjustHue AdjustSaturation")
def adjust(op: Query) -> Dims:
    return at_least(op.shape(0), 3)


@shape_of("HSVToRGB RGBToHSV")
def convert_colors(op: Query) -> Dims:
    shape = at_least(op.shape(0), 1)
    return shape and (*shape[:-1], same_size(shape[-1], 3))


@shape_of("DecodeAndCropJpeg DecodeBmp DecodeJpeg DecodePng")
def decode_image(op: Query) -> Dims:
    op.require_scalars(0)
    channels = op.int_attr("channels")
    require(channels >= 0, "channels must not be negative")
    crop = op.ints(1) if op.name == "DecodeAndCropJpeg" else None
    return *(crop[2:] if crop else (DYNAMIC, DYNAMIC)), channels or DYNAMIC


@shape_of("DecodeGif")
def decode_animation(op: Query) -> Dims:
    return DYNAMIC, DYNAMIC, DYNAMIC, 3


@shape_of("EncodeJpeg")
def encode_image(op: Query) -> Dims:
    return SCALAR


@shape_of("EncodePng")
def encode_images(op: Query) -> Dims:
    return part(at_least(op.shape(0), 3), 0, -3)


def _transformed_rank(op: Query) -> int:
    return int(op.name[-2]) if op.name.endswith("D") else 1


@shape_of("FFT FFT2D FFT3D IFFT IFFT2D IFFT3D")
def complex_transform(op: Query) -> Dims:
    return at_least(op.shape(0), _transformed_rank(op))


@shape_of("RFFT RFFT2D RFFT3D IRFFT IRFFT2D IRFFT3D")
def real_transform(op: Query) -> Dims:
    """The forward transform keeps only the half of the last dimension that is not redundant."""
    rank, lengths = _transformed_rank(op), op.ints(1)
    if lengths and lengths[-1] and op.name.startswith("R"):
        lengths[-1] = lengths[-1] // 2 + 1
    inner = with_rank(None if lengths is None else tuple(lengths), rank)
    return joined(part(at_least(op.shape(0), rank), 0, -rank), inner)
