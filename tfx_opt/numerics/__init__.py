"""What the kernels of all dialects share: arrays, element types, indexing and windows."""
