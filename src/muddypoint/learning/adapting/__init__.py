"""Tuning an encoder to students' answers. This alone needs JAX."""
