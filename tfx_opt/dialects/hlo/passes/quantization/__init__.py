"""Quantizing StableHLO, and lowering the result to integer arithmetic."""
