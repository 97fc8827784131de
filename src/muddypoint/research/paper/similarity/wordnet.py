"""WordNet's nouns and verbs, read from its database files.

NLTK's reader cannot open Debian's copy, which has no `lexnames`, and its information content is a download.
"""

import math
import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

from muddypoint.errors import MuddypointError

FOLDER_VARIABLE = "MUDDYPOINT_WORDNET"
_USUAL_FOLDER = "/usr/share/wordnet"
_FILES = ("cntlist.rev", "data.noun", "data.verb", "index.noun", "index.verb", "noun.exc", "verb.exc")
_HYPERNYM = re.compile(r" @i? (\d{8}) ")
_SENSES = 3
# The rules of WordNet's `morphy`, as ending>replacement.
_ENDINGS = {
    "noun": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "verb": "s> ies>y es>e es> ed>e ed> ing>e ing>",
}
_SENSE_TYPES = {"noun": "1", "verb": "2"}


def find_wordnet() -> Path:
    folder = Path(os.environ.get(FOLDER_VARIABLE) or _USUAL_FOLDER)
    if not all((folder / name).is_file() for name in _FILES):
        raise MuddypointError(
            f"simsum and cdsum need WordNet for the LIN similarity, and {folder} does not hold it. "
            "Install it with `sudo apt-get install wordnet-base`, or unpack WordNet 3 from "
            f"wordnet.princeton.edu and set ${FOLDER_VARIABLE} to its dict folder"
        )
    return folder


class Taxonomy:
    """One part of speech. A synset is named by its offset in the data file."""

    def __init__(self, folder: Path, kind: str) -> None:
        self._endings = [rule.split(">") for rule in _ENDINGS[kind].split()]
        self._irregular = {row[0]: row[1:] for row in map(str.split, _lines(folder / f"{kind}.exc"))}
        self._synsets = {
            row[0]: row[-int(row[2]) :] for row in map(str.split, _lines(folder / f"index.{kind}"))
        }
        self._parents = {line[:8]: _HYPERNYM.findall(line) for line in _lines(folder / f"data.{kind}")}
        self._ancestors: dict[str, frozenset[str]] = {}
        uses = self._uses(folder / "cntlist.rev", _SENSE_TYPES[kind])
        self._total = uses.total()
        self._uses_below = Counter[str]()
        for synset, count in uses.items():
            for ancestor in self.ancestors(synset):
                self._uses_below[ancestor] += count

    def senses(self, word: str) -> list[str]:
        """The commonest senses of the word and of its base form."""
        regular = [word.removesuffix(end) + base for end, base in self._endings if word.endswith(end)]
        forms = [word, *self._irregular.get(word, regular)]
        return list(dict.fromkeys(s for form in forms for s in self._synsets.get(form, ())[:_SENSES]))

    def ancestors(self, synset: str) -> frozenset[str]:
        """With the synset itself."""
        if synset not in self._ancestors:
            # The first entry ends the one cycle in WordNet 3.0's verbs.
            self._ancestors[synset] = own = frozenset([synset])
            self._ancestors[synset] = own.union(*map(self.ancestors, self._parents[synset]))
        return self._ancestors[synset]

    def information(self, synset: str) -> float:
        return math.log(self._total / self._uses_below[synset])

    def _uses(self, path: Path, sense_type: str) -> Counter[str]:
        """How often SemCor tagged each synset, plus one."""
        uses = Counter(dict.fromkeys(self._parents, 1))
        for key, number, count in map(str.split, _lines(path)):
            lemma, _, sense = key.partition("%")
            if sense.startswith(sense_type):
                for synset in self._synsets.get(lemma, ())[int(number) - 1 : int(number)]:
                    uses[synset] += int(count)
        return uses


def load_wordnet() -> tuple[Taxonomy, ...]:
    return _load(find_wordnet())


@cache
def _load(folder: Path) -> tuple[Taxonomy, ...]:
    try:
        return tuple(Taxonomy(folder, kind) for kind in _ENDINGS)
    except (OSError, ValueError, LookupError) as error:
        raise MuddypointError(f"the WordNet in {folder} is damaged; install it again") from error


def _lines(path: Path) -> list[str]:
    """The licence at the top of a file is indented."""
    return [line for line in path.read_text("utf-8").splitlines() if line and line[0] != " "]
