"""From what the user named, a store or text files, to batches."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from muddypoint.errors import MuddypointError, nearest_hint
from muddypoint.query.batches import COLUMNS, Batch, in_batches
from muddypoint.store.folder import MARKER, Store
from muddypoint.store.tables import GROUPS, RESPONSES
from muddypoint.text.sentences import sentences

MAX_TEXT_BYTES = 100_000_000
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst")


@dataclass(frozen=True, slots=True)
class Filters:
    """Names exactly as the store has them. An empty filter keeps everything."""

    courses: Collection[str] = ()
    lectures: Collection[str] = ()

    def keep(self, course: str, lecture: str) -> bool:
        return course in (self.courses or [course]) and lecture in (self.lectures or [lecture])


def is_store(source: str) -> bool:
    return "://" in source or (Path(source) / MARKER).exists()


def read_sources(sources: Sequence[str], filters: Filters) -> Iterable[Batch]:
    if any(map(is_store, sources)):
        if len(sources) > 1:
            raise MuddypointError("give one store or some text files, and put the query in quotation marks")
        return in_batches(read_responses(Store(sources[0]), filters))
    paths = list(dict.fromkeys(path for source in sources for path in _text_files(Path(source))))
    if filters.courses or filters.lectures:
        raise MuddypointError("--course and --lecture apply to a store, and text files have neither")
    if sum(path.stat().st_size for path in paths) > MAX_TEXT_BYTES:
        raise MuddypointError(f"the text files hold more than the limit of {MAX_TEXT_BYTES // 10**6} MB")
    return [Batch.of_sentences({str(path): sentences(read_text(path)) for path in paths})]


def read_responses(store: Store, filters: Filters) -> Iterator[pa.Table]:
    """The chosen answers, a course at a time. Never a concern, and a left-out lecture only if it is named."""
    store.key_fingerprint()
    lectures: set[str] = set()
    left_out = {} if filters.lectures else _left_out(store)
    for table in _courses(store, filters.courses):
        if len(table) and (hidden := left_out.get(table["course"][0].as_py())):
            table = table.filter(pc.invert(pc.is_in(table["lecture"], pa.array(hidden))))
        if filters.lectures:
            lectures.update(table["lecture"].unique().to_pylist())
            table = table.filter(pc.is_in(table["lecture"], pa.array(filters.lectures, pa.string())))
        if pc.any(table["concern"]).as_py():
            table = table.filter(pc.invert(pc.fill_null(table["concern"], False)))
        yield table.select(COLUMNS)
    for lecture in filters.lectures:
        if lecture not in lectures:
            raise _unknown("lecture", lecture, lectures)


def read_text(path: Path) -> str:
    from muddypoint.reading.decoding import find_encoding

    try:
        data = path.read_bytes()
        text = data.decode(find_encoding(data), errors="replace")
    except OSError as error:
        raise MuddypointError(f"cannot read {path}: {error.strerror}") from None
    except MuddypointError:
        text = "\0"
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise MuddypointError(f"{path} is not plain text; save it as UTF-8 text")
    return "\n".join(text.splitlines())


def _left_out(store: Store) -> dict[str, list[str]]:
    """By course. Most stores have no corrections, and are spared reading a second table."""
    lectures = defaultdict(list)
    for table in store.scan(GROUPS, ["course", "lecture", "left_out"]) if store.names("corrections") else ():
        for row in table.filter(table["left_out"]).to_pylist():
            lectures[row["course"]].append(row["lecture"])
    return lectures


def _courses(store: Store, wanted: Collection[str]) -> Iterator[pa.Table]:
    columns = (*COLUMNS, "concern")
    if not wanted:
        yield from store.scan(RESPONSES, columns)
    for course in dict.fromkeys(wanted):
        if not (rows := store.read(RESPONSES, course)):
            tables = store.scan(RESPONSES, ["course"])
            raise _unknown("course", course, {name for t in tables for name in t[0].unique().to_pylist()})
        schema = pa.schema(map(RESPONSES.schema.field, columns))
        yield pa.table({column: [getattr(row, column) for row in rows] for column in columns}, schema)


def _unknown(kind: str, name: str, known: Collection[str]) -> MuddypointError:
    return MuddypointError(f"there is no {kind} {name!r} to search{nearest_hint(name, known, most=5)}")


def _text_files(source: Path) -> list[Path]:
    if not source.exists():
        raise MuddypointError(
            f"there is no store or file {source}. The query comes last, in quotation marks."
        )
    if not source.is_dir():
        return [source]
    found = sorted(p for p in source.rglob("*") if p.suffix.lower() in _TEXT_SUFFIXES and p.is_file())
    if not found:
        raise MuddypointError(
            f"{source} is not a muddypoint store, and holds no {', '.join(_TEXT_SUFFIXES)} files"
        )
    return found
