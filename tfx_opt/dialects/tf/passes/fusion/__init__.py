"""Passes that replace several ops with one whose kernel does the work of all."""
