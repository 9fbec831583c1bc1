"""Quantizes a model as it is converted: calibration, the report of errors, and the layers that stay float.

Nothing here knows the target's ops. The target names the pipelines that quantize it.
"""
