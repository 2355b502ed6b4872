"""Any file in, one validated Dataset out."""
