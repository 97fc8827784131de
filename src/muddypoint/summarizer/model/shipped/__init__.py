"""The model that ships in the wheel. docs/model-card.md describes it."""
