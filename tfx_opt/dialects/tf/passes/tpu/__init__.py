"""Passes of the TPU bridge."""
