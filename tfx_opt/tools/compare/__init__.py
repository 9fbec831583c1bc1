"""Runs two models on the same inputs, and says how far and where they part."""
