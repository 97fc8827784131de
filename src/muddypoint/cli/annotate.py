"""`muddypoint annotate`"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from muddypoint.cli.terminal import counted, inert
from muddypoint.errors import MuddypointError
from muddypoint.settings import EMBEDDED_SYSTEM_NAMES, Settings

if TYPE_CHECKING:
    from muddypoint.learning.annotation.importing import SheetReport
    from muddypoint.store.folder import Store


@click.group()
def annotate() -> None:
    """Write and read Word sheets for highlighting."""


@annotate.command("export")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--out", metavar="FOLDER", type=Path, required=True, help="Folder to write the sheets to.")
@click.option("--blank", is_flag=True, help="Leave the bullets and highlights to the annotator.")
@click.option("--course", help="Only this course.")
@click.option("--lecture", help="Only this lecture.")
@click.option(
    "--system",
    type=click.Choice(EMBEDDED_SYSTEM_NAMES),
    default="default",
    help="How to pre-fill from files.",
)
@click.option("--model", metavar="FOLDER", help="The model to pre-fill with from files.")
def export(
    sources: tuple[str, ...],
    out: Path,
    blank: bool,
    course: str | None,
    lecture: str | None,
    system: str,
    model: str | None,
) -> None:
    """Write a Word sheet for each lecture, with bullets and colours to correct.

    SOURCE is a store, a corpus, or files of responses as `summarize` takes them. A sheet that exists is kept.
    """
    from muddypoint.learning.annotation.drafting import draft_sheets
    from muddypoint.learning.annotation.writing import save_sheet

    with _store_of(sources, Settings(system=system, model=model)) as store:
        paths = [save_sheet(s, out) for s in draft_sheets(store, blank=blank, course=course, lecture=lecture)]
    if not paths:
        raise MuddypointError("found no lecture to export; --course and --lecture must match names exactly")
    kept = f", and kept {paths.count(None):,} already there" if None in paths else ""
    click.echo(inert(f"Wrote {counted(len(paths) - paths.count(None), 'sheet')} to {out}{kept}."))


@contextmanager
def _store_of(sources: tuple[str, ...], settings: Settings) -> Iterator["Store"]:
    """Files go through a store of their own, so that they are read exactly as `summarize` reads them."""
    from muddypoint.learning.corpus.reading import ANNOTATIONS, RESPONSES
    from muddypoint.reading.filesystems import filesystem_for
    from muddypoint.store.folder import MARKER, Store

    def holds(source: str, name: str) -> bool:
        filesystem, root = filesystem_for(source)
        return bool(filesystem.isfile(f"{root}/{name}"))

    if any(holds(source, MARKER) for source in sources):
        if len(sources) > 1 or settings != Settings():
            raise click.UsageError(
                "a store brings its own bullets: give it alone, without --system or --model"
            )
        yield Store(sources[0])
        return
    from muddypoint.pipelines.summarize import summarize_files

    inputs = [f"{source}/{RESPONSES}" if holds(source, ANNOTATIONS) else source for source in sources]
    with tempfile.TemporaryDirectory() as folder:
        outcome = summarize_files(inputs, folder, settings)
        for file in outcome.files:
            if file.error:
                raise MuddypointError(f"{file.source}: {file.error}")
            if file.rejects:
                click.echo(
                    inert(f"{file.source}: left out {counted(file.rejects, 'unusable row')}"), err=True
                )
        yield outcome.store


def _name(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and (not value.strip() or value.encode(errors="replace").decode() != value):
        raise click.BadParameter("must be text that is not blank")
    return value


@annotate.command("import")
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=Path)
@click.option("--out", metavar="CORPUS", type=Path, required=True, help="Corpus folder to create or add to.")
@click.option("--course", callback=_name, help="The course, in place of the sheets' own.")
@click.option("--lecture", callback=_name, help="The lecture, in place of the sheets' own.")
@click.option("--annotator", callback=_name, help="Who filled in the sheets, in place of the name in them.")
@click.option("--replace", is_flag=True, help="Replace the same annotator's earlier work on these prompts.")
@click.option("--accept-drafts", is_flag=True, help="Also import pre-filled sheets that no one has changed.")
@click.pass_context
def import_(
    ctx: click.Context,
    sheets: tuple[Path, ...],
    out: Path,
    course: str | None,
    lecture: str | None,
    annotator: str | None,
    replace: bool,
    accept_drafts: bool,
) -> None:
    """Add completed sheets to a corpus, and report counts that disagree with the highlights.

    A SHEET is a .docx file or a folder of them.
    """
    from muddypoint.learning.annotation.importing import ImportOptions, import_sheets

    reports = import_sheets(sheets, out, ImportOptions(course, lecture, annotator, replace, accept_drafts))
    for report in reports:
        _show(report)
    if not (total := sum(len(report.annotations) for report in reports)):
        raise MuddypointError("no sheet had anything to import")
    changed = sum(report.changed for report in reports)
    same = f", {total - changed:,} already there" if changed < total else ""
    click.echo(inert(f"Imported {counted(changed, 'annotation')} into {out}{same}."))
    if any(report.error for report in reports):
        ctx.exit(1)


def _show(report: "SheetReport") -> None:
    if report.error:
        click.echo(inert(f"Error: {report.path}: {report.error}"), err=True)
        return
    click.secho(inert(str(report.path)), bold=True)
    for annotation in report.annotations:
        name = " / ".join(inert(part, 80) for part in annotation.key)
        counts = ", ".join(str(bullet.supporters) for bullet in annotation.bullets)
        click.echo(f"  {name} (by {inert(annotation.annotator, 40)}): counts {counts}")
    for note in report.notes:
        click.secho(f"  {inert(note)}", fg="yellow")
