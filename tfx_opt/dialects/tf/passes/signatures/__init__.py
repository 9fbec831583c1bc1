"""Passes that change what a model takes and gives, as its user asks."""
