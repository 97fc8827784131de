"""Finding the phrases that could name an issue."""
