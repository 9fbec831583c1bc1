"""The file formats that a module is read from and written to."""
