"""Plumbing that knows nothing of IR: files, names, and walks of any graph."""
