"""Passes that choose between NHWC and NCHW, and move the transposes between the two."""
