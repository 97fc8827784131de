"""`muddypoint train`"""

import click

from muddypoint.cli.terminal import counted, inert


@click.command()
@click.argument("corpus")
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
def train(corpus: str, out: str, seed: int, min_courses: int, encoder: str | None) -> None:
    """Train a model on an annotated corpus.

    CORPUS is a folder with responses.csv and annotations.jsonl.
    """
    from muddypoint.research.paper.training.train import train as train_model

    manifest = train_model(
        corpus,
        out,
        seed=seed,
        min_courses=min_courses,
        encoder=encoder,
        announce=lambda step: click.echo(f"{step}…", err=True),
        warn=lambda message: click.echo(inert(message), err=True),
    )
    click.echo(
        f"Trained on {counted(manifest.responses, 'response')} in {counted(manifest.groups, 'group')} of "
        f"{counted(manifest.courses, 'course')}. Use it with: muddypoint summarize --model {inert(out)}"
    )
    if manifest.courses < min_courses:
        click.echo(
            f"The model holds no words, as a word must occur in {min_courses} courses. "
            "For a model that you will not share, --min-courses 1 learns them too."
        )
