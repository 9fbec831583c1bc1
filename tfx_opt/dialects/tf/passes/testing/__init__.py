"""Passes that exist for TensorFlow's tests. They are of no use on a real model."""
