"""What the scripts that judge StableHLO and HLO in real XLA share."""
