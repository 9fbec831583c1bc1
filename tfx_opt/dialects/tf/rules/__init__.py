"""The folds and canonical forms of `tf` ops."""
