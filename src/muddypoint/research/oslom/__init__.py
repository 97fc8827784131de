"""OSLOM (Lancichinetti, Radicchi, Ramasco and Fortunato, 2011): statistically significant communities."""

from muddypoint.research.oslom.cover import oslom

__all__ = ["oslom"]
