"""Reads a seed in two passes, never holding the whole file: one to settle types, one to load."""

from .seed import Seed, SeedConfig, read_seed, read_seed_node

__all__ = ["Seed", "SeedConfig", "read_seed", "read_seed_node"]
