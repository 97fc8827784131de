"""What readers judge: a question, the original texts, and each of two systems' summaries of them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from pathlib import Path

import numpy as np

from muddypoint.errors import MuddypointError
from muddypoint.query.batches import Batch, Name, in_batches
from muddypoint.query.rankings import RANKINGS
from muddypoint.query.search import Search
from muddypoint.query.sources import Filters, read_responses, read_text
from muddypoint.store.folder import Store
from muddypoint.store.tables import GROUPS, SUMMARIES, key_of
from muddypoint.text.tagging import tag
from muddypoint.text.words import NON_CONTENT_WORDS, VAGUE_WORDS

MOST_ORIGINALS = 500
_TOPICS_DRAWN_FROM = 8

# Runs of text, each marked or not.
Line = tuple[tuple[str, bool], ...]


@dataclass(frozen=True, slots=True, repr=False)
class Item:
    """`originals` is a sample where `total` is larger."""

    question: str
    name: Name
    originals: tuple[str, ...]
    total: int
    summaries: tuple[tuple[Line, ...], ...]


# Items that stay together, in one half of the study: a query's results, or one group.
Block = list[Item]


def query_blocks(
    batches: Sequence[Batch], queries: Path, systems: Sequence[str], results: int, rng: random.Random
) -> list[Block]:
    """Both systems summarize the same documents, which are taken in turn from the top of each one's list."""
    blocks, numbers = [], {}
    for number, line in enumerate(read_text(queries).splitlines(), 1):
        if line.strip():
            numbers[" ".join(line.split())] = number
    for question, number in numbers.items():
        try:
            searches = [Search(batches, question, RANKINGS[system]) for system in systems]
        except MuddypointError as error:
            raise MuddypointError(f"{queries}, line {number}: {error}") from None
        in_turn = chain.from_iterable(zip_longest(*(search.best(results) for search in searches)))
        documents = [document for document in dict.fromkeys(in_turn) if document is not None][:results]
        if not documents:
            raise MuddypointError(f"{queries}, line {number}: nothing matches this query; change or drop it")
        names = [searches[0].evidence.names[document] for document in documents]
        texts = _texts(batches, names)
        blocks.append(
            [
                _item(question, name, texts[name], [_sentences(search, document) for search in searches], rng)
                for document, name in zip(documents, names, strict=True)
            ]
        )
    return blocks


def bullet_blocks(stores: Sequence[Store], filters: Filters, count: int, rng: random.Random) -> list[Block]:
    """A sample of the groups that both stores have bullets for."""
    for store in stores:
        store.key_fingerprint()
    shared = sorted(set.intersection(*(_finished_groups(store, filters) for store in stores)))
    if len(shared) < 2:
        raise MuddypointError(
            f"a study needs two groups with bullets in both stores, and these have {len(shared)}; "
            "summarize the same files into each"
        )
    names = rng.sample(shared, min(count, len(shared)))
    courses = sorted({name[0] for name in names})
    first, second = (_texts(in_batches(read_responses(store, Filters(courses))), names) for store in stores)
    if differing := [name for name in names if first[name] != second[name]]:
        raise MuddypointError(
            f"the stores hold different answers for {' / '.join(differing[0])}; "
            "summarize the same files into each"
        )
    bullets = [_bullets(store, courses) for store in stores]
    # Half of the questions come from another group, so that "relevant" is not always right.
    topics = [_topic(first[name], rng) for name in names]
    questions = [rng.choice([topic, topics[place - 1]]) for place, topic in enumerate(topics)]
    return [
        [_item(question, name, first[name], [tuple(found[name]) for found in bullets], rng)]
        for question, name in zip(questions, names, strict=True)
    ]


def _item(
    question: str, name: Name, texts: list[str], summaries: list[tuple[Line, ...]], rng: random.Random
) -> Item:
    shown = sorted(rng.sample(range(len(texts)), min(len(texts), MOST_ORIGINALS)))
    return Item(question, name, tuple(texts[place] for place in shown), len(texts), tuple(summaries))


def _sentences(search: Search, document: int) -> tuple[Line, ...]:
    return tuple(tuple(sentence.pieces()) for sentence in search.hit(document).sentences)


def _texts(batches: Iterable[Batch], names: Sequence[Name]) -> dict[Name, list[str]]:
    """Answers are sorted, so that their order says nothing of who wrote them. A file keeps its order."""
    found: dict[Name, list[str]] = defaultdict(list)
    wanted = set(names)
    for batch in batches:
        for document, name in enumerate(batch.names):
            if name in wanted:
                texts = batch.texts.take(np.flatnonzero(batch.documents == document)).to_pylist()
                found[name] = texts if len(name) == 1 else sorted(texts)
    return found


def _finished_groups(store: Store, filters: Filters) -> set[Name]:
    columns = ["course", "lecture", "prompt", "fingerprint", "covered"]
    return {
        (course, lecture, prompt)
        for table in store.scan(GROUPS, columns)
        for course, lecture, prompt, fingerprint, covered in zip(*table.to_pydict().values(), strict=True)
        if fingerprint and covered and filters.keep(course, lecture)
    }


def _bullets(store: Store, courses: Iterable[str]) -> dict[Name, list[Line]]:
    found: dict[Name, list[Line]] = defaultdict(list)
    for row in (row for course in courses for row in sorted(store.read(SUMMARIES, course))):
        found[key_of(row)].append(((f"{row.phrase} ({row.supporters})", False),))
    return found


def _topic(texts: Sequence[str], rng: random.Random) -> str:
    """One of the commonest words or pairs in the answers themselves, so that it favours neither system."""
    uses: Counter[str] = Counter()
    for text in texts:
        words = tag(text).words
        topical = {word for word in words if word[0].isalpha()} - NON_CONTENT_WORDS - VAGUE_WORDS
        uses.update(topical | {" ".join(pair) for pair in pairwise(words) if topical.issuperset(pair)})
    ranked = sorted(uses, key=lambda topic: (-uses[topic], -len(topic), topic))[:_TOPICS_DRAWN_FROM]
    whole = [
        topic for topic in ranked if not any(topic in other.split() for other in ranked if other != topic)
    ]
    return rng.choice(whole or ["the lecture"])
