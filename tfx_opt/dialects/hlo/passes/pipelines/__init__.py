"""The named pipelines that lead from `tf` to StableHLO and HLO."""
