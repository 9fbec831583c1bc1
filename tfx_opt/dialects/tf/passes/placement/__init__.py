"""Passes that say where ops run, and that split a function by host or by dialect."""
