"""The targets of fuzz.py, and what they share."""
