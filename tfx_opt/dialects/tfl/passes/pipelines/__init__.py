"""Named lists of passes."""
