"""One pass a file, named after the pass. What two passes share lives in a lower folder."""
