"""`muddypoint evaluate`"""

from pathlib import Path
from typing import Any

import click

from muddypoint.cli.llm_flags import llm_flags, requests_and_tokens, take_llm_options
from muddypoint.cli.terminal import counted, inert
from muddypoint.errors import MuddypointError
from muddypoint.settings import LLM, SYSTEM_NAMES, Settings


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="CORPUS", nargs=-1, type=click.UNPROCESSED)
@click.option("--out", metavar="DIR", required=True, help="Folder to write the scores to.")
@click.option(
    "--system",
    "systems",
    type=click.Choice(SYSTEM_NAMES),
    multiple=True,
    help="A system to score; repeat it for more.  [default: all but llm]",
)
@click.option(
    "--course",
    "courses",
    metavar="NAME",
    multiple=True,
    help="Train and score on this course alone; repeat it for more.",
)
@click.option(
    "--folds",
    metavar="K|course|lecture",
    help="K folds of courses, or leave out each course or lecture.  [default: 5; lecture for one course]",
)
@click.option("--model", metavar="FOLDER|shipped", help="Score this model, in place of cross-validation.")
@click.option(
    "--summaries",
    metavar="TABLE",
    multiple=True,
    help="Score a table or store of summaries; repeat it for more. Add --system to compare.",
)
@click.option("--rich-features", is_flag=True, help="Also score a CRF with more than the paper's features.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, help="Random seed.")
@click.option(
    "--min-courses",
    type=click.IntRange(1),
    help="As for train.  [default: 3; 1 if a fold trains on fewer courses]",
)
@click.option("--encoder", metavar="FOLDER", help="A copy of the sentence encoder, in place of the download.")
@llm_flags
@click.pass_context
def evaluate(ctx: click.Context, words: tuple[str, ...], out: str, **options: Any) -> None:
    """Cross-validate and score summarizers on a corpus.

    CORPUS is a folder with responses.csv and annotations.jsonl, or with a .conll file of BIO tags for each
    lecture. Apache Beam's own options pass through.
    """
    if "://" in out:
        raise click.UsageError("--out must be a folder, not a URL")
    from muddypoint.cli.evaluation_tables import gaps, tables
    from muddypoint.pipelines.evaluate import evaluate as run_evaluation
    from muddypoint.pipelines.flags import split_flags
    from muddypoint.research.evaluation.plan import Evaluation, Options

    try:
        corpora, flags = split_flags(words, [name for param in ctx.command.params for name in param.opts])
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    if len(corpora) != 1:
        raise click.UsageError(f"give one CORPUS; got {len(corpora)}")
    reaching = take_llm_options(options, LLM in options["systems"])
    if LLM in options["systems"]:
        options["llm"] = Settings(LLM, encoder=options["encoder"], **reaching)
    evaluation = Evaluation.of(corpora[0], Options(**options))
    click.echo(f"Scoring {counted(len(evaluation.groups), 'group')}. {evaluation.protocol}")
    counts = run_evaluation(evaluation, Path(out), flags)
    for line in tables(Path(out)):
        click.echo(line)
    for line in gaps(evaluation.outside):
        click.secho(f"\n{line}", fg="yellow")
    if counts["llm_requests"]:
        click.echo(f"\nThe language model got {requests_and_tokens(counts)}")
    if failures := counts["llm_failures"]:
        again = "Run this again to ask about those alone."
        click.secho(
            f"\nllm scores 0 on {counted(failures, 'group')} on which it failed. {again}", fg="yellow"
        )
    click.echo(f"\nThe scores of each group, the means and the t-tests are in {inert(out)}")
