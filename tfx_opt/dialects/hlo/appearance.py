"""How the HLO dialects are drawn."""

from tfx_opt.analysis.appearance import APPEARANCES, Appearance

_HLO = Appearance(
    kinds={
        "quantizing": "uniform_*quantize",
        "layer": "convolution dynamic_conv *dot dot_general *einsum",
        "activation": "logistic tanh clamp",
        "normalization": "batch_norm_*",
        "reduction": "reduce reduce_window select_and_scatter all_reduce reduce_scatter sort top_k topk",
        "layout": "*reshape transpose broadcast *broadcast_in_dim concatenate *slice *pad *gather scatter reverse "
        "*iota *tuple* *dimension_size",
        "arithmetic": "broadcast_* add subtract multiply divide remainder power negate abs sign m??imum compare select "
        "*convert *sqrt exponential* log* *sine erf* floor ceil round_* and or xor not shift_*",
    },
    notes={"comparison_direction": "direction", "call_target_name": "target"},
)
for _dialect in ("stablehlo", "mhlo", "chlo"):
    APPEARANCES.add(_dialect, _HLO)
