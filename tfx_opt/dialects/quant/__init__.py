"""Quantized types, the dialects that cast to them (`quant`, `quantfork`, `quantization`), and the quantizer."""
