"""Facts that only the passes of the TPU bridge need."""
