"""Declared op syntax: one format string gives an op's grammar rule, its reader and its printer."""
