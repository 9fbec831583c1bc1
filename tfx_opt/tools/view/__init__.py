"""A module as one self-contained page, on which groups fold and passes can be stepped through."""
