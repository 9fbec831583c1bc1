"""The kernels, one module a family of ops."""
