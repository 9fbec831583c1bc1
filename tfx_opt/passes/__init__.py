"""MLIR's own passes, which work on any dialect."""
