"""The lowering of tf to TFRT, and the passes that prepare a module for it."""
