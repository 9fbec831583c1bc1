"""Passes that fit a module to a file and to TFLite's runtime."""
