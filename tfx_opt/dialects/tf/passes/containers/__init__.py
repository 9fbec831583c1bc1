"""Passes on tensor lists, stacks, tensor arrays and optionals."""
