"""`muddypoint train`"""

import tempfile
from pathlib import Path

import click

from muddypoint.cli.terminal import counted, inert


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--out", metavar="MODEL", required=True, help="Folder to write the model to.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, help="Random seed.")
@click.option(
    "--min-courses",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Keep only words that occur in this many courses. Lower it only for a private model.",
)
@click.option("--encoder", metavar="FOLDER", help="A copy of the sentence encoder, in place of the download.")
@click.option(
    "--tune-encoder", is_flag=True, help="Also tune the encoders. It is slow, and needs the tuning extra."
)
def train(
    corpus: tuple[str, ...], out: str, seed: int, min_courses: int, encoder: str | None, tune_encoder: bool
) -> None:
    """Train a model on annotated corpora.

    CORPUS is a folder with responses.csv, and references.jsonl or annotations.jsonl.
    """
    from muddypoint.learning.training.encoders import Training
    from muddypoint.research.training import train as train_model

    with tempfile.TemporaryDirectory() as scratch:
        training = Training(
            seed,
            min_courses,
            encoder,
            tune_into=Path(scratch) if tune_encoder else None,
            announce=lambda step: click.echo(f"{step}…", err=True),
            warn=lambda message: click.echo(inert(message), err=True),
        )
        manifest = train_model(corpus, out, training)
    click.echo(
        f"Trained on {counted(manifest.responses, 'response')} in {counted(manifest.groups, 'group')} of "
        f"{counted(manifest.courses, 'course')}. Use it with: muddypoint summarize --model {inert(out)}"
    )
    if manifest.courses < min_courses:
        click.echo(
            f"The model holds no words, as a word must occur in {min_courses} courses. "
            "For a model that you will not share, --min-courses 1 learns them too."
        )
