"""The rules that the passes of the quantizer share."""
