"""What the passes that quantize StableHLO share."""
