"""The passes of `tfr`."""
