"""TensorFlow's passes, one a file. A pass never imports another."""
