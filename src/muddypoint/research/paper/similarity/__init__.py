"""The paper's similarity metrics and their learned ensemble."""
