"""Passes on branches, loops and calls."""
