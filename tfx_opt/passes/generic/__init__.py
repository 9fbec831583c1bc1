"""Passes that know no dialect in particular."""
