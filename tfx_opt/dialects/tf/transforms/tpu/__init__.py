"""Edits that only the passes of the TPU bridge make."""
