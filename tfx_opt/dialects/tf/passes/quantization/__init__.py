"""The passes of TensorFlow's quantizer for SavedModels."""
