"""Lowerings of TensorFlow's variables to globals."""
