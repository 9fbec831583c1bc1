"""What the pipelines that quantize a `tf` module share."""

from __future__ import annotations

from tfx_opt.pipeline.options import spell_pass


def quantizing_passes(method: str, op_set: str, *, per_channel: bool) -> str:
    passes = [
        "func.func(quant-convert-fake-quant-to-qdq)" if method == "ptq" else "",
        spell_pass("tf-quantize-layers", method=method, op_set=op_set, per_channel=per_channel),
        "func.func(quant-replace-cast-hacks-with-tf-xla-ops)" if op_set == "XLA" else "",
        "func.func(cse)",
    ]
    return ",".join(filter(None, passes))
