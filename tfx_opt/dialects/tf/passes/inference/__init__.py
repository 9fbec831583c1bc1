"""The passes that make a frozen model smaller and faster to run."""
