"""Passes on `tf_executor` graphs, and into and out of them."""
