"""Makers of programs, types and damaged files."""
