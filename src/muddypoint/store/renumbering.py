"""Follow files that took each other's names, as when the weeks in a folder are renumbered or swapped."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from muddypoint.reading.files import read_bytes
from muddypoint.store.filing import Filing
from muddypoint.store.history import File
from muddypoint.store.inbox import InputFile


def follow_renumbering(filing: Filing, changed: Mapping[str, InputFile]) -> None:
    """Move each such file's versions to its new name. `changed` are the inputs to be read, by place."""
    known = {place: file for place, file in filing.finder.by_place.items() if file.versions}
    if known.keys().isdisjoint(changed):
        return
    origins = _origins(filing, known, changed)
    # A file that another was simply saved over has gone nowhere, and keeps its versions.
    while blocked := (origins.keys() & known.keys()) - set(origins.values()):
        origins = {place: origin for place, origin in origins.items() if place not in blocked}
    # A single renaming is left to `FileFinder`, which also asks whether equal bytes are chance.
    moves = {place: origin for place, origin in origins.items() if place in known or origin in origins}
    versions = {place: known[origin].versions for place, origin in moves.items()}
    for origin in moves.values():
        known[origin].versions = []
        if origin not in changed:
            filing.discard(known[origin])
    for place, own in versions.items():
        file = filing.file_at(place, changed[place].source)
        file.versions = own
        filing.finder.index(file)


def _origins(filing: Filing, known: Mapping[str, File], changed: Mapping[str, InputFile]) -> dict[str, str]:
    """For each changed file, the other name in its folder under which its bytes used to be."""

    @cache
    def digest(place: str) -> str | None:
        try:
            return filing.vault.digest(read_bytes(changed[place].path))
        # Reading it for its rows will fail too, and say why.
        except Exception:
            return None

    def has_lost(place: str, had: str) -> bool:
        return digest(place) != had if place in changed else places.is_gone(place)

    by_size, places = defaultdict(list), filing.places
    for place, file in known.items():
        by_size[file.versions[-1].size, places.folder(place)].append(place)
    origins = {}
    for place, arrived in changed.items():
        rivals = by_size[arrived.size, places.folder(place)]
        for origin in rivals:
            had = known[origin].versions[-1].digest
            if origin != place and digest(place) == had and has_lost(origin, had):
                origins[place] = origin
                rivals.remove(origin)
                break
    return origins
