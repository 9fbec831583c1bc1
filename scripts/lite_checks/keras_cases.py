"""Keras models, each of one layer or one application."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import keras
from keras import layers


class Input(NamedTuple):
    shape: tuple[int, ...]
    dtype: str = "float32"


class Case(NamedTuple):
    make: Callable[[], Callable[..., Any]]
    """Gives what is applied to the inputs."""
    inputs: tuple[Input, ...]
    batch: int | None = 2


VECTOR, SERIES, IMAGE, VOLUME = Input((6,)), Input((7, 4)), Input((9, 8, 4)), Input((5, 6, 4, 2))
RGB, TOKENS, SOUND, WORDS = Input((12, 10, 3)), Input((5,), "int32"), Input((256,)), Input((1,), "string")
BY_RANK = {1: SERIES, 2: IMAGE, 3: VOLUME}
CASES: dict[str, Case] = {}

EXTRA_OPS = {
    **dict.fromkeys(["Activation-softplus", "Activation-log_sigmoid"], 2),  # Ours do not overflow.
    "Activation-celu": 3,  # Our expm1 keeps the digits of small numbers.
    "UnitNormalization": 1,  # A scale keeps Keras's epsilon, where the kernel has its own.
    "Dot-cosine": 2,
    "Dot-any_batch": 1,  # The kernel's adj_x is wrong if one batch turns out to be 1.
    "GRU-unrolled": 2,  # A gate times the first state is not taken for 0, as the gate may be NaN.
    "LSTM-unrolled": 3,
}
"""How many more ops than TensorFlow's converter we spend, where its file is wrong for some inputs."""


def layer(name: str, inputs: Input | list[Input], *arguments: Any, **options: Any) -> None:
    """A case for `layers.NAME`. What follows a hyphen in the name tells it from the layer's other cases."""
    make = partial(getattr(layers, name.partition("-")[0]), *arguments, **options)
    if isinstance(inputs, Input):
        model(name, make, inputs)
    else:
        model(name, lambda: lambda *values: make()(list(values)), *inputs)


def model(name: str, make: Callable[[], Callable[..., Any]], *inputs: Input) -> None:
    CASES[name] = Case(make, inputs)


def chain(name: str, input: Input, make: Callable[[], list[keras.Layer]]) -> None:
    model(name, lambda: keras.Sequential(make()), input)


def pipeline(name: str, make: Callable[[], list[keras.Layer]]) -> None:
    """Layers that give back the very symbol that they are given, which a Keras model takes for a cycle."""
    model(name, lambda: layers.Lambda(partial(layers.Pipeline(make()), training=False), RGB.shape), RGB)


def attention(name: str, *arguments: Any, causal: bool = False, **options: Any) -> None:
    make = partial(getattr(layers, name.partition("-")[0]), *arguments, **options)
    model(name, lambda: partial(make(), use_causal_mask=causal), SERIES, SERIES)


def add_dense() -> None:
    layer("Dense", VECTOR, 5, "relu")
    layer("Dense-series", SERIES, 5, "relu6")
    layer("Dense-image", IMAGE, 1, "tanh", use_bias=False)
    layer("TernaryDense", VECTOR, 5)
    layer("EinsumDense", SERIES, "abc,cde->abde", (7, 2, 3), "relu", "de")
    layer("EinsumDense-merging", IMAGE, "abcd,cde->abe", (9, 5), bias_axes="e")
    layer("EinsumDense-ellipsis", IMAGE, "...x,xy->...y", 3)
    layer("Embedding", TOKENS, 10, 4)
    layer("ReversibleEmbedding", TOKENS, 10, 4)
    layer("Lambda", VECTOR, lambda x: x * x + 1)
    model("TimeDistributed", lambda: layers.TimeDistributed(layers.Conv1D(3, 3)), IMAGE)
    model("SpectralNormalization", lambda: layers.SpectralNormalization(layers.Dense(3)), VECTOR)


def add_activations() -> None:
    names = """celu elu exponential gelu glu hard_shrink hard_sigmoid hard_silu hard_tanh leaky_relu log_sigmoid
        log_softmax mish relu relu6 selu sigmoid silu soft_shrink softmax softplus softsign sparse_plus sparse_sigmoid
        sparsemax squareplus tanh tanh_shrink"""
    for name in names.split():
        layer(f"Activation-{name}", SERIES, name)
    layer("Activation-approximate_gelu", SERIES, partial(keras.activations.gelu, approximate=True))
    layer("ELU", SERIES, 0.5)
    layer("LeakyReLU", SERIES, 0.1)
    layer("PReLU", IMAGE)
    layer("PReLU-shared", IMAGE, shared_axes=[1, 2])
    layer("ReLU", SERIES, 1.0)
    layer("ReLU-threshold", SERIES, 1.5, 0.1, 0.5)
    layer("Softmax", IMAGE, 1)
    layer("Softmax-axes", IMAGE, [1, 2])


def add_convolutions() -> None:
    for rank, input in BY_RANK.items():
        depthwise = [f"DepthwiseConv{rank}D", f"SeparableConv{rank}D"] if rank < 3 else []
        for name in [f"Conv{rank}D", f"Conv{rank}DTranspose", *depthwise]:
            sizes = (3,) if name.startswith("Depthwise") else (4, 3)
            layer(name, input, *sizes, activation="relu")
            layer(f"{name}-strided", input, *sizes, strides=2, padding="same", use_bias=False)
            if "Transpose" not in name and rank < 3:  # TensorFlow has no kernel to compare the others with.
                layer(f"{name}-dilated", input, *sizes, dilation_rate=2, padding="same", activation="relu6")
        for name in depthwise:
            layer(f"{name}-multiplier", input, *((2,) if name.startswith("Depthwise") else (4, 2)), depth_multiplier=2)
    layer("Conv1D-causal", SERIES, 3, 2, padding="causal", dilation_rate=2)
    layer("Conv1D-grouped", SERIES, 6, 3, groups=2)
    layer("Conv2D-grouped", IMAGE, 6, 3, groups=2)
    layer("Conv2D-channels_first", IMAGE, 4, 3, data_format="channels_first")
    layer("Conv2D-uneven", IMAGE, 4, (2, 3), (1, 2), "same")
    layer("Conv2DTranspose-output_padding", IMAGE, 4, 3, 2, output_padding=1)
    layer("Conv3DTranspose-uneven", VOLUME, 4, (3, 1, 2), (1, 2, 2), "same")
    layer("Conv2DTranspose-dilated", IMAGE, 4, 3, dilation_rate=2)
    chain("Conv2D-padded", IMAGE, lambda: [layers.ZeroPadding2D(), layers.Conv2D(3, 3), layers.BatchNormalization()])
    chain("Conv2DTranspose-normalized", IMAGE, lambda: [layers.Conv2DTranspose(3, 2, 2), layers.BatchNormalization()])


def add_pools_and_shapes() -> None:
    for rank, input in BY_RANK.items():
        for kind in ("Max", "Average"):
            layer(f"{kind}Pooling{rank}D", input, 2)
            layer(f"{kind}Pooling{rank}D-same", input, 3, 2, "same")
            layer(f"Global{kind}Pooling{rank}D", input, keepdims=rank == 1)
            layer(f"Adaptive{kind}Pooling{rank}D", input, 2)
        layer(f"Cropping{rank}D", input, 1)
        layer(f"UpSampling{rank}D", input, 2)
        layer(f"ZeroPadding{rank}D", input, 2)
        layer(f"SpatialDropout{rank}D", input, 0.5)
    layer("MaxPooling2D-channels_first", IMAGE, 2, data_format="channels_first")
    layer("UpSampling2D-bilinear", IMAGE, (2, 3), interpolation="bilinear")
    layer("Flatten", IMAGE)
    layer("Permute", IMAGE, (3, 1, 2))
    layer("RepeatVector", VECTOR, 3)
    layer("Reshape", IMAGE, (-1, 6))


def add_merges_and_norms() -> None:
    for name in ("Add", "Average", "Concatenate", "Maximum", "Minimum", "Multiply"):
        layer(name, [SERIES] * 3)
    layer("Subtract", [SERIES, Input((1, 4))])
    layer("Dot", [SERIES, SERIES], 1)
    layer("Dot-cosine", [VECTOR, VECTOR], 1, normalize=True)
    for name in ("BatchNormalization", "LayerNormalization", "RMSNormalization", "UnitNormalization"):
        layer(name, IMAGE)
        layer(f"{name}-axis", Input((4, 4)), axis=1)
    layer("LayerNormalization-axes", IMAGE, [1, 2], center=False)
    layer("GroupNormalization", IMAGE, 2)
    layer("GroupNormalization-instance", SERIES, -1)


def add_sequences() -> None:
    for name in ("SimpleRNN", "GRU", "LSTM"):
        kind, cell = getattr(layers, name), getattr(layers, f"{name}Cell")
        layer(name, SERIES, 3)
        layer(f"{name}-sequences", SERIES, 3, return_sequences=True, return_state=True, go_backwards=True)
        layer(f"{name}-unrolled", SERIES, 3, unroll=True)
        layer(f"{name}-stateful", SERIES, 3, stateful=True)
        chain(f"{name}-masked", TOKENS, lambda kind=kind: [layers.Embedding(10, 4, mask_zero=True), kind(3)])
        model(f"Bidirectional-{name}", lambda kind=kind: layers.Bidirectional(kind(3, return_sequences=True)), SERIES)
        model(f"RNN-{name}Cell", lambda cell=cell: layers.RNN(layers.StackedRNNCells([cell(3), cell(2)])), SERIES)
    layer("GRU-reset_before", SERIES, 3, reset_after=False)
    layer("ConvLSTM1D", IMAGE, 2, 3)
    layer("ConvLSTM2D", VOLUME, 2, 3, padding="same", return_sequences=True)
    layer("ConvLSTM3D", Input((2, 3, 3, 3, 2)), 2, 2)
    layer("Masking", SERIES)
    layer("Attention", [SERIES, SERIES], use_scale=True)
    layer("Attention-concat", [SERIES, SERIES], score_mode="concat")
    layer("AdditiveAttention", [SERIES, SERIES])
    attention("MultiHeadAttention", 2, 3)
    attention("MultiHeadAttention-causal", 2, 3, 5, causal=True, use_bias=False)
    attention("GroupQueryAttention", 3, 4, 2)


def add_preprocessing() -> None:
    for mode in ("one_hot", "multi_hot", "count"):
        layer(f"CategoryEncoding-{mode}", TOKENS, 10, mode)
    for method in ("bilinear", "nearest", "bicubic"):
        layer(f"Resizing-{method}", RGB, 7, 15, method)
    layer("Resizing-cropped", RGB, 6, 8, crop_to_aspect_ratio=True)
    layer("Resizing-padded", RGB, 6, 8, pad_to_aspect_ratio=True)
    layer("CenterCrop", RGB, 5, 6)
    layer("Rescaling", RGB, 0.5, -1)
    layer("Normalization", VECTOR, mean=[1, 2, 3, 4, 5, 6], variance=[6, 5, 4, 3, 2, 1])
    layer("Discretization", VECTOR, [-1, 0, 0.5])
    layer("Hashing", TOKENS, 4)
    layer("HashedCrossing", [Input((1,), "int32")] * 2, 4)
    layer("IntegerLookup", TOKENS, vocabulary=[3, 1, 7])
    layer("StringLookup", WORDS, vocabulary=["3", "1", "7"])
    layer("TextVectorization", WORDS, vocabulary=["3", "1", "7"], output_sequence_length=2)
    layer("MelSpectrogram", SOUND, 64, 32, num_mel_bins=8)
    layer("STFTSpectrogram", Input((256, 1)), "log", 64, 32)
    layer("AutoContrast", RGB, (-4, 4))
    pipeline("Equalization", lambda: [layers.Equalization((-4, 4), 8)])
    layer("ContrastLimitedAdaptiveHistogramEqualization", RGB, (-4, 4), tile_grid_size=(2, 2))
    model("Pipeline", lambda: layers.Pipeline([layers.Rescaling(2), layers.CenterCrop(4, 4)]), RGB)


def add_training_only() -> None:
    """These do little or nothing outside training, so each group is one model."""
    noises = ("AlphaDropout", "Dropout", "GaussianDropout", "GaussianNoise", "ActivityRegularization")
    chain("Dropout", VECTOR, lambda: [*[getattr(layers, name)(0.5) for name in noises], layers.Identity()])
    plain = """AugMix CutMix MixUp RandAugment RandomColorJitter RandomElasticTransform RandomErasing RandomFlip
        RandomGaussianBlur RandomGrayscale RandomInvert RandomPerspective RandomShear Solarization"""
    by_factor = """RandomBrightness RandomColorDegeneration RandomContrast RandomHue RandomRotation RandomSaturation
        RandomSharpness RandomZoom"""
    pipeline("Augmentation", lambda: [getattr(layers, name)() for name in plain.split()])
    pipeline("Augmentation-factor", lambda: [getattr(layers, name)(0.2) for name in by_factor.split()])
    layer("RandomCrop", RGB, 5, 6)
    pipeline("RandomPosterization", lambda: [layers.RandomPosterization(4)])
    pipeline("RandomTranslation", lambda: [layers.RandomTranslation(0.1, 0.1)])


def add_any_batch() -> None:
    names = """Dense-series EinsumDense Embedding Conv1D Conv1D-causal Conv2D-dilated Conv2DTranspose Conv3D
        Conv3DTranspose DepthwiseConv2D-dilated SeparableConv1D-dilated MaxPooling1D UpSampling1D UpSampling2D
        UpSampling2D-bilinear Flatten Reshape RepeatVector Dot LayerNormalization GroupNormalization LSTM GRU-sequences
        SimpleRNN-unrolled Attention MultiHeadAttention MultiHeadAttention-causal GroupQueryAttention TimeDistributed
        CenterCrop PReLU Softmax"""
    for name in names.split():
        CASES[f"{name}-any_batch"] = CASES[name]._replace(batch=None)


def add_applications() -> None:
    sizes = {"InceptionV3": 75, "InceptionResNetV2": 75, "Xception": 71}
    names = """ConvNeXtTiny DenseNet121 EfficientNetB0 EfficientNetV2B0 InceptionResNetV2 InceptionV3 MobileNet
        MobileNetV2 MobileNetV3Small NASNetMobile ResNet50V2 VGG16 Xception"""
    for name in names.split():
        shape = (sizes.get(name, 64), sizes.get(name, 64), 3)
        options = {"weights": None, "input_shape": shape, "classes": 10, "classifier_activation": None}
        CASES[f"applications-{name}"] = Case(partial(getattr(keras.applications, name), **options), (Input(shape),), 1)


add_dense()
add_activations()
add_convolutions()
add_pools_and_shapes()
add_merges_and_norms()
add_sequences()
add_preprocessing()
add_training_only()
add_any_batch()
add_applications()
