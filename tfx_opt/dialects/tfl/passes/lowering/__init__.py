"""Passes that turn `tf` ops into `tfl` ops, or prepare them for that."""
