"""Passes on SavedModels, their initializers and entry points."""
