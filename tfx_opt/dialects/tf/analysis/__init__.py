"""Facts about TensorFlow graphs that passes share: aliases, side effects and dataflow."""
