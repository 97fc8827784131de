"""Sentences as they were written, in answers and in wrapped text files."""

import regex

_BREAK = regex.compile(
    r"""
    (?=\s) (?<=[.?!][\"'”’)\]]*)
      (?<!\b(?i:e\.g|i\.e|vs|cf|dr|mr|mrs|ms|prof|fig|eq|ch|approx)\. | \b\p{Lu}\.\p{Lu}\. | ^[ ]*\d\d?\.) \s
    | (?<=[。！？])(?![。！？」』）])
    | \n (?=[^\S\n]*(?:\n|[-*•\#]|\d\d?[.)][ ]))
    # A line break is a wrap if lower case follows it, or if the line is as long as wrapped lines are.
    | (?=\n) (?<!^[^\n]{60,100}) \n (?![^\S\n]*\p{Ll})
    """,
    regex.VERBOSE | regex.MULTILINE,
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Each sentence's offsets, without the space around it."""
    edges = [0, *(edge for match in _BREAK.finditer(text) for edge in match.span()), len(text)]
    spans = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if sentence := text[start:end].strip():
            first = text.index(sentence, start)
            spans.append((first, first + len(sentence)))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
