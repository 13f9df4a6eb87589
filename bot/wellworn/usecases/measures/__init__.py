"""Measures of a pattern that detection, proposals and upkeep share."""
