"""The folds and canonical forms of `tf` ops. `rules/catalog.py` says which module has which op."""
