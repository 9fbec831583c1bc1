"""Folds, canonical forms, and the rules of the passes on `tfl`."""
