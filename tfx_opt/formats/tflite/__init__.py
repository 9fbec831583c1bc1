"""TensorFlow Lite's flatbuffers. `format.py` registers them, and the rest loads when a file is read or written."""
