"""The passes of the HLO dialects, one in each file."""
