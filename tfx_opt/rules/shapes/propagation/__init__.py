"""Carries shapes through a whole module: along ops, into regions and callees, and back out of them."""

from tfx_opt.rules.shapes.propagation.driver import ModuleInference

__all__ = ["ModuleInference"]
