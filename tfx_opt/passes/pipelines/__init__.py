"""Named sequences of passes."""
