"""Passes that write `tf` ops with simpler ones."""
