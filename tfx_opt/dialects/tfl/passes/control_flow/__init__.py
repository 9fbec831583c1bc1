"""Passes on loops, branches and functions."""
