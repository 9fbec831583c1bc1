"""The cases and the judge of check_keras_layers.py and check_random_programs.py."""
