"""The folder that an essay command writes to."""

import json
import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fsspec.implementations.local import LocalFileSystem

from muddypoint.errors import MuddypointError
from muddypoint.essays import tables
from muddypoint.essays.components import (
    EXAMPLES,
    KEYWORDS,
    TOPICS,
    Components,
    Line,
    as_file,
    is_untouched,
    read_components,
)
from muddypoint.essays.evidence import Analysis
from muddypoint.essays.feedback.coverage import coverage
from muddypoint.essays.feedback.marking import Marker
from muddypoint.essays.page import pages
from muddypoint.essays.reading import Reject
from muddypoint.essays.scorer import MODEL_FILE, Scorer
from muddypoint.reading.filesystems import filesystem_for
from muddypoint.store.folder import to_parquet
from muddypoint.store.tables import Row, Table

FORMAT = 1
MARKER = "muddypoint-essays.json"
_OWN_NAMES = ("report", MODEL_FILE, *(table.name for table in tables.ALL))


def _format(marker: bytes) -> int:
    with suppress(ValueError, TypeError, LookupError):
        return int(json.loads(marker)["format"])
    raise ValueError(f"its {MARKER} is damaged; name a new folder with --out")


class Results:
    """The output folder. The constructor checks that writing there loses nothing, and creates nothing."""

    def __init__(self, location: str) -> None:
        if not location:
            raise MuddypointError("--out is empty")
        self._location = location
        with self._explaining():
            self._fs, self._root = filesystem_for(location)
            if self._fs.isfile(self._root):
                raise MuddypointError(f"{location} is a file; name a folder with --out")
            if marker := self._read(MARKER):
                if _format(marker) > FORMAT:
                    raise MuddypointError(f"{location} was written by a newer muddypoint; upgrade it")
            elif taken := [name for name in _OWN_NAMES if self._fs.exists(f"{self._root}/{name}")]:
                raise MuddypointError(
                    f"{location} has a '{taken[0]}' of its own; name a new folder with --out"
                )
        self._is_marked = bool(marker)

    def edited_components(self) -> list[str]:
        with self._explaining():
            contents = {name: self._read(name) for name in (TOPICS, EXAMPLES, KEYWORDS)}
        return [name for name, data in contents.items() if data is not None and not is_untouched(data)]

    def check_components(self) -> None:
        if edited := self.edited_components():
            raise MuddypointError(
                f"{self._location}/{edited[0]} has been edited, and would be replaced. "
                f"Use it with --topics {self._location}, or name a new folder with --out."
            )

    def holds(self, components: Components) -> bool:
        """Whether these are the folder's own files, as when a model is trained again on its edited topics."""
        return bool(self.edited_components()) and read_components(self._location) == components

    def check_unscored(self) -> None:
        with self._explaining():
            is_scored = self._fs.exists(f"{self._root}/{tables.SCORES.name}")
        if is_scored:
            raise MuddypointError(
                f"{self._location} holds scored essays, and its page would lose the scores. Name a new "
                "folder with --out, or run `essays score` again with --topics."
            )

    def write_components(self, topics: Sequence[Line], components: Components) -> None:
        """`topics` are the feedback's, and `components` the rubric's."""
        self.check_components()
        for name, lines in (
            (TOPICS, topics),
            (EXAMPLES, components.categories),
            (KEYWORDS, components.topics),
        ):
            self._write(name, as_file(name, lines))

    def write_scorer(self, scorer: Scorer) -> None:
        self._write(MODEL_FILE, scorer.model_dump_json().encode())

    def write_table(self, table: Table[Row], rows: Sequence[Row]) -> None:
        self._write(f"{table.name}/part-0.parquet", to_parquet(table, rows))

    def write_scores(self, analyses: Sequence[Analysis], levels: Sequence[float]) -> None:
        table: Table = tables.WHOLE_SCORES if all(level == int(level) for level in levels) else tables.SCORES
        self.write_table(table, [(a.essay.essay_id, a.score, a.estimate, a.is_copy) for a in analyses])

    def write_evidence(
        self,
        marker: Marker,
        analyses: Sequence[Analysis],
        rejects: Sequence[Reject],
        top_score: float | None = None,
    ) -> None:
        self.write_table(tables.FEATURES, [analysis.features for analysis in analyses])
        self.write_table(tables.EVIDENCE, [row for analysis in analyses for row in analysis.evidence])
        advice = [
            tables.AdviceRow(
                analysis.essay.essay_id, rank, marker.topics[topic].name, marker.quotation(topic)
            )
            for analysis in analyses
            for rank, topic in enumerate(analysis.feedback.advice, 1)
        ]
        self.write_table(tables.ADVICE, advice)
        self.write_table(tables.COVERAGE, coverage(marker, [analysis.feedback for analysis in analyses]))
        self.write_table(tables.REJECTS, rejects)
        written = set()
        for name, content in pages(marker, analyses, rejects, top_score):
            self._write(f"report/{name}", content)
            written.add(name)
        with self._explaining():
            for path in self._fs.ls(f"{self._root}/report", detail=False):
                if re.fullmatch(r"essays-\d+\.html", name := path.rpartition("/")[2]) and name not in written:
                    self._fs.rm_file(path)

    def _read(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return self._fs.cat_file(f"{self._root}/{name}")
        return None

    def _write(self, name: str, content: bytes) -> None:
        """Readers see the old file or the new one."""
        if not self._is_marked:
            self._is_marked = True
            self._write(MARKER, json.dumps({"format": FORMAT}).encode())
        with self._explaining():
            if not isinstance(self._fs, LocalFileSystem):
                self._fs.pipe_file(f"{self._root}/{name}", content)
                return
            final = Path(self._root, name)
            final.parent.mkdir(parents=True, exist_ok=True)
            unfinished = final.with_name(f".{uuid.uuid4().hex}.tmp")
            try:
                unfinished.write_bytes(content)
                unfinished.replace(final)
            finally:
                unfinished.unlink(missing_ok=True)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ImportError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise MuddypointError(f"cannot use {self._location}: {cause}") from None
