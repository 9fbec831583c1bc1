"""Passes that make a `tfl` graph smaller or faster."""
