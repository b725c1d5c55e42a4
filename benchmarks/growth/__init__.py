"""Compiles inputs of many shapes at two sizes, to show that no cost grows faster than the input."""
