"""StableHLO, its older twin MHLO, and CHLO, which adds broadcasting and compound maths."""
