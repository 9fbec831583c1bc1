"""Rewrites of the HLO dialects, and the rules that lower `tf` to them."""
