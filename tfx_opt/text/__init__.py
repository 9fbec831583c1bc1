"""MLIR's textual form, in and out."""
