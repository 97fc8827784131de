"""What a finished run prints: bullets if there are few, how files were read, and a tally."""

from collections import defaultdict
from pathlib import Path

import click

from muddypoint.cli.terminal import counted, inert
from muddypoint.cli.unattended import show_remarks
from muddypoint.pipelines.summarize import Outcome
from muddypoint.report import index_path, page_path
from muddypoint.store.folder import Store
from muddypoint.store.ordering import natural_key
from muddypoint.store.tables import GROUPS, SUMMARIES, FileRow, GroupRow, key_of

MOST_GROUPS_SHOWN = 24
MOST_LINES_OF_A_KIND = 5


def show_outcome(outcome: Outcome) -> None:
    usable = [file for file in outcome.files if not file.error]
    sources, courses = set(outcome.run.sources), sorted(outcome.courses, key=natural_key)
    if 0 < outcome.summarized + outcome.unchanged <= MOST_GROUPS_SHOWN:
        _show_bullets(outcome.store, courses, sources)
    _show_readings(usable)
    _show_rejects(outcome)
    if usable:
        click.echo(_tally(outcome, usable))
    show_remarks(outcome.run)
    if courses:
        page = page_path(outcome.store, courses[0]) if len(courses) == 1 else index_path(outcome.store)
        click.echo(f"Report: {_short(page)}")
    for file in outcome.files:
        if file.error:
            click.echo(inert(f"Error: {_short(file.source)}: {file.error}"), err=True)


def _show_bullets(store: Store, courses: list[str], sources: set[str]) -> None:
    groups = [row for c in courses for row in store.read(GROUPS, c) if sources.intersection(row.sources)]
    bullets = defaultdict(list)
    for bullet in (row for course in courses for row in store.read(SUMMARIES, course)):
        bullets[key_of(bullet)].append(bullet)
    groups.sort(key=lambda row: (natural_key(row.course), row.position, natural_key(row.prompt)))
    for group in groups[-MOST_GROUPS_SHOWN:]:
        click.secho(" / ".join(inert(name, 100) for name in dict.fromkeys(key_of(group))), bold=True)
        for bullet in bullets[key_of(group)]:
            click.echo(f"{click.style(f'{bullet.supporters:5}', fg='cyan')}  {inert(bullet.phrase, 200)}")
        click.secho(f"       {_counts(group)}\n", dim=True)


def _counts(group: GroupRow) -> str:
    nothing = f", {group.nothing:,} with nothing to raise" if group.nothing else ""
    return f"{counted(group.students, 'student')}: {group.covered:,} covered{nothing}"


def _show_readings(files: list[FileRow]) -> None:
    alike = defaultdict(list)
    for file in files:
        alike[file.read_as].append(file)
    for read_as, same in list(alike.items())[:MOST_LINES_OF_A_KIND]:
        name = _short(same[0].source) if len(same) == 1 else counted(len(same), "file")
        click.echo(inert(f"Read {name} ({read_as})", 800))
    if len(alike) > MOST_LINES_OF_A_KIND:
        click.echo("The `files` table says how the other files were read.")


def _show_rejects(outcome: Outcome) -> None:
    if not outcome.rejects:
        return
    rows, store = counted(len(outcome.rejects), "row"), _short(str(outcome.store))
    click.secho(f"{rows} rejected, listed in {store}/rejects:", fg="yellow")
    for reject in outcome.rejects[:MOST_LINES_OF_A_KIND]:
        click.echo("  " + inert(f"{_short(reject.source)}, row {reject.row}: {reject.reason}"))


def _tally(outcome: Outcome, files: list[FileRow]) -> str:
    responses = counted(sum(file.responses for file in files), "response")
    responses += f" ({outcome.repeats:,} taken as repeats of another file's)" if outcome.repeats else ""
    responses += f" ({outcome.forgotten:,} left out as forgotten)" if outcome.forgotten else ""
    groups = [f"{counted(outcome.summarized, 'group')} summarized"]
    groups += [f"{outcome.unchanged:,} unchanged"] if outcome.unchanged else []
    groups += [f"{outcome.removed:,} removed"] if outcome.removed else []
    store = _short(str(outcome.store))
    return f"{responses} in {counted(len(files), 'file')}: {', '.join(groups)}. Tables are in {store}"


def _short(location: str) -> str:
    path = Path(location)
    return inert(str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else location)
