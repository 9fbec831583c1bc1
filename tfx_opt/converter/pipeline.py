"""The pipeline of a conversion."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from tfx_opt.converter.quantization.settings import Settings
from tfx_opt.converter.targets import Target, quantizers_of, target_named
from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.options import spell_options, spell_pass
from tfx_opt.pipeline.plan import Nest
from tfx_opt.pipeline.registry import OptionValue, find_pass
from tfx_opt.support.suggestions import suggestion

NAME = "convert-model"
_OPTIMISER = "tf-inference-pipeline"
_LIFT = "tf-executor-graph-pruning,tf-functionalize-control-flow,tf-executor-to-functional-conversion"
_INLINE = "symbol-dce,tf-guarantee-all-funcs-one-use,inline{default-pipeline=}"  # Signatures often share a function.


@pipeline(NAME)
def convert_model(
    *,
    target: str = "mlir",
    signatures: tuple[str, ...] = (),
    new_inputs: tuple[str, ...] = (),
    new_outputs: tuple[str, ...] = (),
    keep_outputs: tuple[str, ...] = (),
    bind: tuple[str, ...] = (),
    input_shapes: tuple[str, ...] = (),
    batch_size: int | None = None,
    strip_guards: bool = False,
    extra_passes: str = "",
    custom_ops: tuple[str, ...] = (),
    target_options: tuple[str, ...] = (),
) -> str:
    """What `tfx-convert` runs: the passes for its options, `tf-inference-pipeline`, and those of the `target`.

    The options are the command's. Run it with `--safe`, as the command does. Each of `target-options` is
    `name=value`, for whichever of the target's pipelines has that option. `quantize=MODE` adds one that quantizes.
    """
    chosen = target_named(target)
    is_single = chosen.is_graph or chosen.is_compiled
    passes = [
        "tf-saved-model-declare-signatures",
        spell_pass("tf-select-signatures", names=signatures, single=is_single, keras_copy=chosen.keeps_keras_copy),
    ]
    own = dict(each.partition("=")[::2] for each in target_options)
    if "quantize" in own and chosen.is_folder:  # Each would need its own samples, and its own calibration.
        passes.append("tf-merge-equal-signatures")
    is_cut = new_inputs or new_outputs or keep_outputs
    if is_cut or bind or strip_guards:
        passes.append(_LIFT)
    if is_cut:  # Nothing is simplified yet, so that every node still has its name.
        passes += [_INLINE, "tf-shape-inference" if new_inputs else ""]
        passes.append(spell_pass("tf-cut-signatures", inputs=new_inputs, outputs=new_outputs, keep=keep_outputs))
    if strip_guards:
        passes.append("tf-functional-control-flow-to-regions,tf-strip-training-ops{strip-guards=true}")
    if bind:
        passes.append(spell_pass("tf-bind-inputs", values=bind))
    if input_shapes or batch_size is not None:
        passes.append(spell_pass("tf-set-input-shapes", shapes=input_shapes, batch_size=batch_size))
    passes += [_with_own(name, own) for name in chosen.fitting]
    verify = spell_pass(
        "tf-verify-convertible", state=chosen.holds_state, assets=chosen.holds_assets, custom_ops=custom_ops
    )
    if own.get("quantize") in ("int8", "trained") and chosen.quantizers:
        passes.append(quantizers_of(chosen, own.get("op-set")).range_keeper)
    optimiser = spell_pass(_OPTIMISER, carry_shifts="quantize" not in own)
    passes += [chosen.prelude and _with_own(chosen.prelude, own), optimiser, extra_passes, "tf-name-constants", verify]
    quantizing = _quantizing(chosen, own.get("quantize"), own.get("op-set"))
    passes += [_with_own(name, own) for name in (chosen.lowering, *quantizing, *chosen.export) if name]
    return ",".join(filter(None, passes))


def _quantizing(target: Target, method: str | None, op_set: str | None) -> tuple[str, str]:
    """The pipelines that run before and after calibration. Either may be empty."""
    if method is None or not target.quantizers:
        return "", ""
    quantizers = quantizers_of(target, op_set)
    return quantizers.preparation, quantizers.pipelines.get(method, "")


def _with_own(name: str, options: Mapping[str, str]) -> str:
    """A target's pipeline, with those of the target's options that it declares."""
    declared = find_pass(name).defaults
    return spell_pass(name, **{key: value for key, value in options.items() if key in declared})


def target_options(
    target: Target, settings: Settings, given: Mapping[str, Any], others: Collection[str]
) -> tuple[str, ...]:
    """As `convert-model` takes them. Those that are among `others` may also be for someone else."""
    quantizing = _quantizing(target, settings.method, settings.op_set)
    pipelines = filter(None, [target.prelude, target.lowering, *quantizing, *target.export])
    declared = [key.replace("-", "_") for name in pipelines for key in find_pass(name).defaults]
    for name in given:
        if name not in declared and name not in others:
            known = sorted({*declared, *others})
            raise TypeError(f"the target '{target.name}' has no option '{name}'{suggestion(name, known)}")
    return assigned({name: value for name, value in given.items() if name in declared})


def assigned(options: Mapping[str, Any]) -> tuple[str, ...]:
    """Each as `name=value`."""
    texts = {name: str(value).lower() if isinstance(value, bool) else value for name, value in options.items()}
    return tuple([f"{name.replace('_', '-')}={text}" for name, text in texts.items()])


def spelled(**options: OptionValue) -> str:
    given = {key.replace("_", "-"): value for key, value in options.items() if value not in (None, (), "")}
    values = given.get("bind")
    if isinstance(values, tuple):  # JSON has another way to write a quote, and a pipeline has none.
        given["bind"] = tuple(
            [each.replace("'", r"\u0027") if '="' in each or "=[" in each else each for each in map(str, values)]
        )
    for value in given.values():
        for text in value if isinstance(value, tuple) else [value]:
            if isinstance(text, str) and '"' in text and "'" in text:
                raise PipelineError(f"an option cannot hold both kinds of quotes: {text}")
    return spell_options(given)


class Stages(NamedTuple):
    """A conversion's pipeline, in its order."""

    options: Nest
    """The passes that say what the model is to compute."""
    optimisation: Nest
    """Those that must keep that. Unless the model is quantized, they are all the rest."""
    quantization: Nest
    export: Nest

    @property
    def unquantized(self) -> Nest:
        return Nest(self.optimisation.anchor, self.optimisation.items + self.export.items)


def stages_of(whole: Nest, target: Target, settings: Settings) -> Stages:
    _, quantizer = _quantizing(target, settings.method, settings.op_set)
    owners = [next(Nest(whole.anchor, [item]).steps()).pipelines for item in whole.items]
    optimiser = next(index for index, own in enumerate(owners) if (target.prelude or _OPTIMISER) in own)
    quantizing = [index for index, own in enumerate(owners) if quantizer in own]
    start, end = (quantizing[0], quantizing[-1] + 1) if quantizing else (len(owners), len(owners))
    cuts = pairwise([0, optimiser, start, end, len(owners)])
    return Stages(*[Nest(whole.anchor, whole.items[first:last]) for first, last in cuts])
