"""`muddypoint essays`"""

import click

from muddypoint.cli.essay_messages import (
    announce,
    read_and_warn,
    read_source_and_prompt,
    show_coverage,
    show_figures,
    warn_of_absent_topics,
)
from muddypoint.cli.essay_options import (
    METHODS,
    chosen_method,
    learning_options,
    method_option,
    own_components,
    topics_option,
)
from muddypoint.cli.terminal import counted, inert
from muddypoint.errors import MuddypointError


@click.group()
def essays() -> None:
    """Find the evidence in source-based essays, and score them. Scores are formative, not grades.

    SOURCE is the text that students read. ESSAYS is a table with the columns essay_id, text and score.
    """


@essays.command()
@learning_options
@click.option("--out", metavar="DIR", required=True, help="Folder for the components, tables and page.")
@method_option
def topics(
    source: str,
    table: str,
    out: str,
    method: str | None,
    listed: str | None,
    prompt: str | None,
    seed: int,
    encoder: str | None,
) -> None:
    """Find a source's key passages and topics, and which essays use them."""
    from muddypoint.essays.evidence import Analyst
    from muddypoint.essays.feedback.coverage import coverage
    from muddypoint.essays.feedback.marking import Marker
    from muddypoint.essays.lexicon import WordVectors
    from muddypoint.essays.results import Results
    from muddypoint.essays.training import find_components

    method, manual = chosen_method(method, listed), own_components(listed)
    text, read, results = (
        read_source_and_prompt(source, prompt),
        read_and_warn(table, with_scores=not manual),
        Results(out),
    )
    results.check_unscored()
    if not manual:
        results.check_components()
    components, lexicon, guide = find_components(
        text, read.usable, method, WordVectors(encoder), manual, seed, announce
    )
    if not (manual and results.edited_components()):
        results.write_components(guide.topics, components)
    marker = Marker(text, guide)
    warn_of_absent_topics(marker)
    analyses = Analyst(marker, lexicon, components).analyse(read.usable)
    results.write_evidence(marker, analyses, read.rejects)
    show_coverage(coverage(marker, [analysis.feedback for analysis in analyses]))
    click.echo(f"Open {inert(out)}/report/index.html")


@essays.command()
@learning_options
@click.option("--out", metavar="MODEL", required=True, help="Folder to write the model to.")
@method_option
@click.option(
    "--scorer",
    "kind",
    type=click.Choice(["blend", "rubric", "coattention"]),
    default="blend",
    show_default=True,
    help="The kind of scorer.",
)
def train(
    source: str,
    table: str,
    out: str,
    method: str | None,
    kind: str,
    listed: str | None,
    prompt: str | None,
    seed: int,
    encoder: str | None,
) -> None:
    """Train a scorer on scored essays."""
    from muddypoint.essays.agreement import qwk
    from muddypoint.essays.lexicon import WordVectors
    from muddypoint.essays.results import Results
    from muddypoint.essays.score_checks import scored
    from muddypoint.essays.training import Trainer

    if "://" in out:
        raise click.UsageError("a model's --out must be a folder on this machine")
    method, manual = chosen_method(method, listed), own_components(listed)
    text, read = read_source_and_prompt(source, prompt), read_and_warn(table)
    examples, results = scored(read.usable), Results(out)
    if not (manual and results.holds(manual)):
        results.check_components()
    trainer = Trainer(text, examples, WordVectors(encoder), manual, seed, announce)
    scorer, dev = trainer.scorer(kind, method), trainer.material.dev
    guide = trainer.guide(method)
    model = trainer.refitted(scorer).replacing(guide=guide, out_of=read.out_of)
    warn_of_absent_topics(model.marker())
    results.write_scorer(model)
    if not results.edited_components():
        results.write_components(guide.topics, scorer.components)
    levels = scorer.scale.levels
    click.echo(
        f"Trained on {counted(len(examples.scores), 'essay')} scored {levels[0]:g} to {levels[-1]:g}, "
        f"with {counted(len(guide.topics), 'topic')}.\n"
        f"QWK was {qwk(dev.scores, scorer.scores(dev.documents)):.2f} on the {len(dev.scores):,} that "
        "chose its settings; `essays evaluate` gives an unbiased figure.\n"
        f"To change the topics and passages that feedback is about, edit {inert(out)}/topics.txt.\n"
        f"Use it with: muddypoint essays score {inert(out)} ESSAYS --out DIR"
    )


@essays.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="MODEL ESSAYS", nargs=-1, type=click.UNPROCESSED)
@click.option("--out", metavar="DIR", required=True, help="Folder or URL for the tables and page.")
@topics_option
def score(words: tuple[str, ...], out: str, listed: str | None) -> None:
    """Score essays, and show the evidence that each used and missed.

    Apache Beam's own options, such as --runner, pass through.
    """
    from muddypoint.essays.components import topics_for
    from muddypoint.essays.scorer import load_scorer
    from muddypoint.pipelines.essays import score_essays
    from muddypoint.pipelines.flags import split_flags

    try:
        paths, flags = split_flags(words, ["--out", "--topics"])
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    if len(paths) != 2:
        raise click.UsageError("give a MODEL from `essays train`, and then a file of ESSAYS")
    scorer = load_scorer(paths[0])  # First, so that swapped arguments get a message about the model.
    warn_of_absent_topics(scorer.marker(topics_for(paths[0], listed)))
    read = read_and_warn(paths[1], with_scores=False)
    counts, copies = score_essays(paths[0], read, out, flags, listed)
    click.echo("score  essays")
    for level, count in counts.items():
        click.echo(f"{level:5g}  {count:6}")
    if copies:
        click.echo(f"Mostly copied, and scored on the student's own part: {counted(copies, 'essay')}.")
    click.echo(f"Scored {counted(len(read.usable), 'essay')}. Scores are formative, not grades.")
    click.echo(f"Open {inert(out)}/report/index.html")


@essays.command()
@learning_options
@click.option("--out", metavar="DIR", required=True, help="Folder for the tables.")
@click.option(
    "--method", "methods", type=click.Choice(METHODS), multiple=True, help="Only this one; repeatable."
)
@click.option(
    "--runs", type=click.IntRange(1, 100), default=1, show_default=True, help="Trainings to average."
)
def evaluate(
    source: str,
    table: str,
    out: str,
    methods: tuple[str, ...],
    runs: int,
    listed: str | None,
    prompt: str | None,
    seed: int,
    encoder: str | None,
) -> None:
    """Compare scorers and components on a stratified 40/20/40 split."""
    from muddypoint.essays import evaluation, tables
    from muddypoint.essays.lexicon import WordVectors
    from muddypoint.essays.results import Results
    from muddypoint.essays.score_checks import scored

    if "manual" in methods:
        chosen_method("manual", listed)
    chosen = list(dict.fromkeys([*(methods or METHODS[:3]), *(["manual"] if listed else [])]))
    manual, text, results = own_components(listed), read_source_and_prompt(source, prompt), Results(out)
    examples = scored(read_and_warn(table).usable, evaluation.FEWEST_TO_EVALUATE)
    found = evaluation.evaluate(text, examples, chosen, WordVectors(encoder), manual, seed, runs, announce)
    results.write_table(tables.QWK, found.qwk)
    results.write_table(tables.CORRELATIONS, found.correlations)
    results.write_table(tables.RUNS, found.runs)
    click.echo("{:,} training, {:,} dev and {:,} test essays; ".format(*found.sizes) + counted(runs, "run"))
    show_figures(
        f"H1: agreement with the scores. p is against rubric with {chosen[0]}.", "scorer", "QWK", found.qwk
    )
    show_figures(
        f"H2: correlation with the scores. p is against {chosen[0]}.", "feature", "r", found.correlations
    )
