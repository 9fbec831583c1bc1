"""The builtin ops in numpy, as TFLite's reference kernels compute them."""
