"""The canonical forms of `tfr`."""
