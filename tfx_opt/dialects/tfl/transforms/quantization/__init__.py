"""What the passes that quantize a TFLite model share."""
