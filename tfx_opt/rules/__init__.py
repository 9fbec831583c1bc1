"""Per-op shape functions, folds and canonical forms, by op family."""
