"""Edits to TensorFlow graphs that several passes make."""
