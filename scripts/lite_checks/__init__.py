"""The cases of check_keras_layers.py, and the judge of a model in TFLite."""
