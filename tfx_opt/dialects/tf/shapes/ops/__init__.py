"""The shape functions, one family of ops a module."""
