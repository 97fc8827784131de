"""Learned parameters as plain JSON: loading a model runs no code and needs no scikit-learn."""
