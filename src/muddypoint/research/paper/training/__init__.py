"""Training the paper's tagger and similarities."""
