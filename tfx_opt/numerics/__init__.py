"""What the kernels of all dialects share: arrays, element types, and what several of them compute alike."""
