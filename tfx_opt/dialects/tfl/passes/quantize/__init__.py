"""Passes that quantize a `tfl` graph."""
