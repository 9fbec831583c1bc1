"""The steps that the passes of the quantizer share."""
