"""What `tfx-convert` does: read a model, run one pipeline, check the result, and write it for a target."""
