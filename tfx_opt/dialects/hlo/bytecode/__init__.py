"""The HLO dialects in MLIR bytecode, and StableHLO's portable artifacts, whose dialect is `vhlo`."""
