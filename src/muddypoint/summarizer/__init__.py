"""From one group of answers to its bullets: phrases, similarity, communities, labels."""
