"""Highlights as token spans, and several annotators' highlights as one pool (section 4.1 of the paper)."""

from collections.abc import Iterable, Iterator, Sequence

from muddypoint.learning.corpus.records import Annotation, Colour
from muddypoint.learning.training.tagger import TaggedGroup, bio_tags
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.phrases import Span, TokenFeatures
from muddypoint.research.paper.token_features import token_features


def highlighted_spans(answers: Answers, colour: Colour) -> Iterator[Span]:
    """Widened to whole tokens. Highlights in the answers that were set aside are left out."""
    rows = {response.student: row for row, response in enumerate(answers.responses)}
    for highlight in colour.highlights:
        if (row := rows.get(highlight.student)) is not None:
            tags = bio_tags(answers.tagged[row], [(highlight.start, highlight.end)])
            if "B" in tags:
                yield Span(row, range(tags.index("B"), len(tags.rstrip("O"))))


def pooled_spans(answers: Answers, annotations: Iterable[Annotation]) -> set[Span]:
    """A span that several annotators marked is there once."""
    colours = (colour for annotation in annotations for colour in annotation.bullets)
    return {span for c in colours if c.kind != "nothing" for span in highlighted_spans(answers, c)}


def merged_group(
    answers: Answers, annotations: Sequence[Annotation], features: TokenFeatures = token_features
) -> TaggedGroup:
    """Each pooled span is in one training instance. Spans that partly overlap go in separate ones."""
    layers: list[list[list[range]]] = [[[]] for _ in answers.tagged]
    for row, tokens in sorted(pooled_spans(answers, annotations), key=lambda s: (s[1].start, s[1].stop)):
        free = next((layer for layer in layers[row] if not layer or layer[-1].stop <= tokens.start), None)
        if free is None:
            layers[row].append([tokens])
        else:
            free.append(tokens)
    taggings = [
        [bio_tags(answer, map(answer.offsets, layer)) for layer in own]
        for answer, own in zip(answers.tagged, layers, strict=True)
    ]
    key = answers.group.key
    return TaggedGroup(key.course, features(answers.tagged, key.prompt), taggings)
