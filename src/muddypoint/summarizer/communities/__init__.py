"""Communities in a group's graph: each is one issue."""
