"""`muddypoint ask`"""

import json
import sys
from typing import TYPE_CHECKING

import click

from muddypoint.cli.terminal import counted, inert

if TYPE_CHECKING:
    from muddypoint.query.search import Hit, Search
    from muddypoint.query.summary import Sentence

JSON_FORMAT = 1


@click.command()
@click.argument("sources", metavar="STORE|FILE...", nargs=-1, required=True)
@click.argument("query")
@click.option("--course", "courses", metavar="NAME", multiple=True, help="Only this course. Repeatable.")
@click.option("--lecture", "lectures", metavar="NAME", multiple=True, help="Only this lecture. Repeatable.")
@click.option("--meaning", is_flag=True, help="Also match by meaning, through the encoder. Slower.")
@click.option("--top", type=click.IntRange(0), default=10, show_default=True, help="Results; 0 for all.")
@click.option("--sentences", type=click.IntRange(1), default=3, show_default=True, help="Sentences for each.")
@click.option("--by-lecture", is_flag=True, help="List the results in lecture order, not best first.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def ask(
    sources: tuple[str, ...],
    query: str,
    courses: tuple[str, ...],
    lectures: tuple[str, ...],
    meaning: bool,
    top: int,
    sentences: int,
    by_lecture: bool,
    as_json: bool,
) -> None:
    """Find what students wrote about a question.

    Lists the groups of STORE that answer QUERY, each with its best sentences and the number of students
    who match. Given text files in place of a store, it summarizes those.
    """
    from muddypoint.query.rankings import RANKINGS
    from muddypoint.query.search import Search, lecture_order
    from muddypoint.query.sources import Filters, is_store, read_sources

    batches = read_sources(sources, Filters(courses, lectures))
    search = Search(batches, query, RANKINGS["meaning" if meaning else "qtc"])
    hits = [search.hit(document, sentences) for document in search.best(top or None)]
    if by_lecture:
        hits.sort(key=lambda hit: lecture_order(hit.name))
    if as_json:
        click.echo(json.dumps(_report(search, hits, is_store(sources[0])), indent=2))
        if not hits:
            click.echo("No match.", err=True)
    else:
        _show(search, hits, is_store(sources[0]), meaning)


def _report(search: "Search", hits: list["Hit"], in_store: bool) -> dict[str, object]:
    names, size = (("course", "lecture", "prompt"), "students") if in_store else (("file",), "sentences")
    results = [
        dict(zip(names, hit.name, strict=True))
        | {"score": hit.score, size: hit.size, "matching": hit.matching, "partly": hit.partly}
        | {"summary": [_sentence_report(sentence) for sentence in hit.sentences]}
        for hit in hits
    ]
    return {
        "format": JSON_FORMAT,
        "query": search.query.text,
        "terms": [{"term": term.text, "weight": term.weight} for term in search.query.terms],
        "acronyms": _acronyms(search),
        "absent": search.absent,
        "searched": len(search.evidence.names),
        "found": len(search.listed),
        "results": results,
    }


def _acronyms(search: "Search") -> dict[str, str]:
    return {letters: " ".join(words) for letters, words in search.expansions.items()}


def _sentence_report(sentence: "Sentence") -> dict[str, object]:
    source = {"response_id": sentence.response_id} if sentence.response_id else {}
    cut = sentence.cut_before or sentence.cut_after
    return {"text": sentence.text, "marks": sentence.marks, "cut": cut} | source


def _show(search: "Search", hits: list["Hit"], in_store: bool, meaning: bool) -> None:
    document, writer = ("group", "student") if in_store else ("file", "sentence")
    terms = ", ".join(f"{term.text} ({term.weight})" for term in search.query.terms)
    click.secho(inert(f"Terms: {terms}"), dim=True)
    for letters, phrase in _acronyms(search).items():
        click.secho(f'"{letters}" also finds "{phrase}"', dim=True)
    click.echo()
    if hits and not search.text_matches.any():
        click.echo(f"No {writer} matches in full. These {document}s have some of the words.\n")
    for hit in hits:
        click.secho(" / ".join(inert(name, 200) for name in hit.name), bold=True)
        verb = "matches" if hit.matching == 1 else "match"
        partly = f", {hit.partly:,} {'more ' if hit.matching else ''}in part" if hit.partly else ""
        click.secho(f"  {hit.matching:,} of {counted(hit.size, writer)} {verb}{partly}", fg="cyan")
        for sentence in hit.sentences:
            click.echo(f"  - {_line(sentence)}")
        click.echo()
    searched = counted(len(search.evidence.names), document)
    if not hits:
        click.echo(f"No match in {searched}." + ("" if meaning else " Try other words, or --meaning."))
        return
    if search.absent:
        click.echo(inert(f"Not found anywhere: {', '.join(search.absent)}"))
    shown = f"; showing the best {len(hits)} (--top 0 lists all)" if len(hits) < len(search.listed) else ""
    click.echo(f"Found in {len(search.listed):,} of {searched}{shown}.")


def _line(sentence: "Sentence") -> str:
    """Marks are colour on a terminal, and asterisks in a pipe."""
    line = ""
    for text, is_marked in sentence.pieces():
        if is_marked:
            line += (
                click.style(inert(text), "yellow", bold=True) if sys.stdout.isatty() else f"**{inert(text)}**"
            )
        else:
            line += inert(f"|{text}|")[1:-1]  # The bars keep the spaces at each end.
    return line
