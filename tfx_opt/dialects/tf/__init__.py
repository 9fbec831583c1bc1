"""TensorFlow's family of dialects: `tf`, `tf_type`, `tf_executor`, `tf_device`, `tf_saved_model` and `tfg`."""
