"""Rules for the ops that TensorFlow lowers by running XLA's kernels. Only their results are specified."""
