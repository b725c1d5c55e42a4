"""Checks and runs shaders without a GPU: containers in an interpreter, and input IR through `lli`."""
