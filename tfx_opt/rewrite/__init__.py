"""Edits to IR that several passes make."""
