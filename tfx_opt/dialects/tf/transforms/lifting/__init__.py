"""Moves reads and assignments of variables out of control flow, calls and clusters, so that values flow instead."""
