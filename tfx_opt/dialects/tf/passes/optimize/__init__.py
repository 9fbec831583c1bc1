"""Passes that simplify `tf` ops and refine their types."""
