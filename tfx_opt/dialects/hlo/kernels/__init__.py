"""What the ops compute, by the StableHLO specification. Where it leaves a result open, they do as XLA does."""
