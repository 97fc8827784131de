"""Keeping a store up to date with a config's inputs: the parts that need no Beam."""
