"""Exact average linkage (UPGMA) of vectors, on the distance `1 - dot`."""

from wellworn.mining.triggers.linkage.tree import cut_tree

__all__ = ["cut_tree"]
