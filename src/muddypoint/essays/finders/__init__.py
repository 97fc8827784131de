"""The automatic sources of topical components. Each has a `GRID` of settings, with the default first."""
