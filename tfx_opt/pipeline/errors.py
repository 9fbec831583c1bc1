class PipelineError(Exception):
    """A pipeline, a pass's options or a plugin cannot be used."""
