"""Carries shapes through a whole module: along ops, into regions and callees, and back out of them."""

from tfx_opt.dialects.tf.transforms.shape_inference.driver import ModuleInference

__all__ = ["ModuleInference"]
