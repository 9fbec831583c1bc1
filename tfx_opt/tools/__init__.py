"""What `tfx-inspect`, `tfx-reduce` and `tfx-checks` do, as library functions."""
