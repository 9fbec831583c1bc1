"""Which module holds each op's folds and canonical forms, so that a run loads only those that it needs."""

FAMILIES: dict[str, str] = {}
