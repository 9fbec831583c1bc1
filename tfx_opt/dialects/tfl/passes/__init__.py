"""The passes on `tfl`."""
