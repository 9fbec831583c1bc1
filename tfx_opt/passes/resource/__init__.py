"""Passes on resource variables."""
