"""The folds of `tfl` ops."""
