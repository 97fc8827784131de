"""The answers that every system sets aside: those that raise nothing, and those that a person should read."""

from typing import NamedTuple

from muddypoint.records import Group
from muddypoint.settings import Settings
from muddypoint.summarizer.blas import one_blas_thread
from muddypoint.summarizer.systems import load_system


class Screening(NamedTuple):
    nothing_ids: frozenset[str] = frozenset()
    concern_ids: frozenset[str] = frozenset()


def screen(group: Group, settings: Settings) -> Screening:
    """By the first stage of the default summarizer, with these settings' model and encoder."""
    system = load_system(Settings(model=settings.model, encoder=settings.encoder))
    with one_blas_thread():
        phrases = system.extract(group)
    return Screening(phrases.nothing_ids, phrases.concern_ids)
