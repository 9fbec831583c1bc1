"""TensorFlow Lite's ops."""
