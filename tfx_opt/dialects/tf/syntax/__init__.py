"""The custom syntax of each dialect of the family."""
