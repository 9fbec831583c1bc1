"""Rules that write `tf` ops with simpler ones, so that a converter has fewer to translate. Each file is a family."""
