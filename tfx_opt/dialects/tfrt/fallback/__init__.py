"""The ops that run TensorFlow's kernels in TFRT: `tfrt_fallback_async`, and `corert` for a GPU."""
