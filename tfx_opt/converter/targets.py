"""What a model can be converted to. The output's name chooses."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from tfx_opt.converter.quantizers import FOR_STABLEHLO, FOR_TENSORFLOW, FOR_TFLITE, Quantizers
from tfx_opt.formats.foreign import promised_by
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.registry import format_by_suffix
from tfx_opt.support.registry import Registry
from tfx_opt.support.suggestions import suggestion


class Target(NamedTuple):
    name: str
    description: str
    formats: tuple[str, ...]
    """Those that it is written in. A file's suffix chooses among them; by default it is the first."""
    lowering: str = ""
    """The pipeline that turns what `tf-inference-pipeline` leaves into ops of another dialect."""
    export: tuple[str, ...] = ()
    """The passes and pipelines that run last, after any quantization."""
    prelude: str = ""
    """The pipeline that runs before `tf-inference-pipeline`."""
    fitting: tuple[str, ...] = ()
    """The passes that take from a model what it cannot hold. `--check` starts after them."""
    options: dict[str, Any] = {}  # noqa: RUF012
    """The defaults that it gives to the options of its pipelines and of its format's writer."""
    options_for_fetches: dict[str, Any] = {}  # noqa: RUF012
    """More of them, for a source whose outputs the user names as nodes."""
    keys_option: str | None = None
    """The option that, if false, leaves the signatures out, so that the one entry goes by position."""
    quantizers: tuple[Quantizers, ...] = ()
    """The first that can do what is asked is the default."""
    suffixes: tuple[str, ...] = ()
    """Those that choose it, though its format has others."""
    is_folder: bool = False
    is_graph: bool = False
    """True if it holds one signature, whose keys become the names of feeds and fetches."""
    is_compiled: bool = False
    """True if it holds one signature as `@main`, which goes by position and is given the variables that it writes."""
    takes_print_flags: bool = False
    takes_tflite: bool = False
    """True if the source may be a TensorFlow Lite model. Nothing turns its ops back into TensorFlow's."""
    holds_state: bool = True
    holds_assets: bool = True
    keeps_keras_copy: bool = True
    """False if Keras's `serve`, which repeats `serving_default`, goes unless it is asked for."""


TARGETS = Registry[Target]("target")

_TFLITE = Target(
    "tflite",
    "a TensorFlow Lite model",
    ("tflite",),
    lowering="tfl-convert-pipeline",
    export=("tfl-export-pipeline",),
    prelude="tfl-preserve-pipeline",
    fitting=("tf-fix-optional-inputs", "tf-drop-guards"),
    options_for_fetches={"signatures": False},  # As in TensorFlow, feeds and fetches go by their nodes' names.
    keys_option="signatures",
    quantizers=FOR_TFLITE,
    takes_tflite=True,
    keeps_keras_copy=False,
)

_STABLEHLO = Target(
    "stablehlo",
    "StableHLO",
    ("mlir",),
    lowering="hlo-convert-pipeline",
    prelude="hlo-prepare-pipeline",
    fitting=("tf-fix-optional-inputs", "tf-drop-guards", "hlo-name-entry"),
    options={"hex_booleans": False},
    suffixes=(".stablehlo.mlir", ".stablehlo"),
    quantizers=FOR_STABLEHLO,
    is_compiled=True,
    takes_print_flags=True,
    holds_assets=False,
    keeps_keras_copy=False,
)

for _target in (
    Target(
        "saved-model",
        "a SavedModel",
        ("saved-model",),
        export=("tf-export-saved-model",),
        quantizers=FOR_TENSORFLOW,
        is_folder=True,
    ),
    Target(
        "frozen-graph",
        "a frozen graph",
        ("graphdef", "graphdef-text"),
        export=("tf-signature-to-graph", "tf-dialect-to-executor-v2"),
        quantizers=FOR_TENSORFLOW,
        is_graph=True,
        holds_state=False,
        holds_assets=False,
    ),
    Target("mlir", "MLIR text", ("mlir",), options={"debug_info": True}, takes_tflite=True, holds_assets=False),
    _TFLITE,
    _TFLITE._replace(
        name="tfl",
        description="the same as MLIR text",
        formats=("mlir",),
        options={"custom_ops": True},
        takes_print_flags=True,
    ),
    _STABLEHLO,
    _STABLEHLO._replace(
        name="hlo",
        description="XLA's HLO",
        formats=("hlo", "hlo-proto"),
        suffixes=(),
        options={"static": True},
        takes_print_flags=False,
    ),
):
    TARGETS.add(_target.name, _target)


def quantizers_of(target: Target, op_set: str | None) -> Quantizers:
    """Those of the op set, or else the target's first."""
    return next((each for each in target.quantizers if each.op_set == op_set), target.quantizers[0])


def target_named(name: str) -> Target:
    target = TARGETS.get(name)
    if target is None:
        known = TARGETS.names()
        raise FormatError(f"unknown target {name!r}{suggestion(name, known)} There are: {', '.join(known)}")
    return target


def target_for(path: str, chosen: str | None = None) -> Target:
    """A name that ends in a slash, is a folder, or suggests no kind of file, is a SavedModel's."""
    if not path:
        raise FormatError("the output needs a name")
    if chosen is not None:
        return target_named(chosen)
    targets = list(map(target_named, TARGETS.names()))
    if named := next((target for target in targets if path.lower().endswith(target.suffixes)), None):
        return named
    format, promised = format_by_suffix(path), promised_by(path, ())
    suffix = os.path.splitext(path)[1]
    is_plain = format is None and promised is None and not suffix[1:].isalpha()
    if path != "-" and (is_plain or promised in ("a folder", "a SavedModel")):
        return next(target for target in targets if target.is_folder)
    for target in targets:
        if format is not None and format.name in target.formats and promised != "a part of a SavedModel":
            return target
    problem = f"names {promised}, which is no target" if promised else "names no target"
    endings = "/ for a SavedModel, .pb or .pbtxt for a frozen graph, .tflite, .stablehlo.mlir, .hlo or .mlir"
    raise FormatError(f"{path} {problem}; end it in {endings}")


def format_for(target: Target, path: str) -> str:
    named = format_by_suffix(path)
    return named.name if named is not None and named.name in target.formats else target.formats[0]
