from __future__ import annotations

from functools import cache

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.einsum import EINSUM
from tfx_opt.dialects.tf.rules.lowering.matrices import UNROLL_BATCHES
from tfx_opt.dialects.tf.rules.lowering.normalization import NORMALIZATION
from tfx_opt.dialects.tf.rules.lowering.quantization import FAKE_QUANTIZE
from tfx_opt.dialects.tf.rules.lowering.steps import combined
from tfx_opt.dialects.tfl.rules.prepare.constants import CONSTANTS
from tfx_opt.dialects.tfl.rules.prepare.convolutions import convolution_rules
from tfx_opt.dialects.tfl.rules.prepare.dilations import dilation_rules
from tfx_opt.dialects.tfl.rules.prepare.fake_quantization import convert_fake_quantization
from tfx_opt.dialects.tfl.rules.prepare.identities import IDENTITIES
from tfx_opt.dialects.tfl.rules.prepare.matrices import MATRICES
from tfx_opt.dialects.tfl.rules.prepare.quantized_layout import QUANTIZED_LAYOUT
from tfx_opt.dialects.tfl.rules.prepare.slices import SLICES
from tfx_opt.dialects.tfl.rules.prepare.substitutes import SUBSTITUTES
from tfx_opt.dialects.tfl.rules.prepare.transposes import TRANSPOSES
from tfx_opt.dialects.tfl.rules.prepare.xla import XLA
from tfx_opt.ir.hazards import is_safe
from tfx_opt.ir.types import BF16, F16, F32
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_FIRST = combined([CONSTANTS, IDENTITIES, NORMALIZATION, XLA, dilation_rules(dynamic_shapes=True)])


@function_pass("tfl-prepare-tf")
def prepare_tf(
    function: Func,
    *,
    unfold_batchmatmul: bool = True,
    allow_bf16_and_f16_type_legalization: bool = False,
    use_fake_quant_num_bits: bool = False,
) -> None:
    """Bring `tf` ops into the forms that TFLite has, ahead of `tfl-legalize-tf`.

    Convolutions with their channels last become `tfl` ops, with their filters transposed and their dilations
    recovered. Batch norms become a product and a sum, einsums become batches of matrix products, and `tf.MatMul`
    takes its right operand transposed. Strided slices lose their ellipses and new axes. Identities and checks of
    numerics go, and XLA's convolutions and gathers become `tf`'s own where those can do the same.

    Fake quantization with a constant range gets a `tfl.quantize` and a `tfl.dequantize`, also where a `tfl.custom_tf`
    has hidden it. Their type has all the levels of its storage, or with `use-fake-quant-num-bits` or `--safe` those of
    the fake op. With `--safe` they take its place, and one that TFLite has no type for becomes arithmetic.

    `unfold_batchmatmul` writes a batch of products as one for each. `allow-bf16-and-f16-type-legalization` also
    converts the convolutions of those types, which TFLite's own kernels cannot run.
    """
    apply_rules(function, _FIRST)
    convert_fake_quantization(function, use_num_bits=use_fake_quant_num_bits)
    apply_rules(function, _last_rules(unfold_batchmatmul, allow_bf16_and_f16_type_legalization, is_safe()))


@cache
def _last_rules(unfold_batches: bool, allow_halves: bool, safe: bool) -> RuleSet:
    convolutions = convolution_rules((F32, F16, BF16) if allow_halves else (F32,))
    families = [CONSTANTS, IDENTITIES, convolutions, EINSUM, MATRICES, SLICES, SUBSTITUTES]
    families += [TRANSPOSES, QUANTIZED_LAYOUT]
    if unfold_batches:
        families.append(UNROLL_BATCHES)
    if safe:
        families.append(FAKE_QUANTIZE)
    return combined(families)
