"""Whole formulas, from text or from a function."""
