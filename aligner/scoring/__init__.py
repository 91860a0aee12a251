"""The fused score and its parts."""
