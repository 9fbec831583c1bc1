"""The rules of `tfl-optimize`, a family to a file. Each file has `rules`, and some have `early` or `late` ones."""
