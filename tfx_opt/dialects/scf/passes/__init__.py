"""The conversion of TensorFlow's control flow to `scf`."""
