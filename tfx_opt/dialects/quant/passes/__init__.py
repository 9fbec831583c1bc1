"""The passes that know quantization, and no dialect of ops."""
