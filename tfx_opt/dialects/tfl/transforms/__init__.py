"""Changes that several passes on `tfl` make."""
