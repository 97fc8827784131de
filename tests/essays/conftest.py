import csv
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli
from muddypoint.essays.evidence import Analyst
from muddypoint.essays.reading import Essay
from muddypoint.essays.scorer import load_scorer


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parents[2] / "sample_data" / "essays"


@pytest.fixture(scope="session")
def essays_command():
    def run(*words, status=0):
        result = CliRunner().invoke(cli, ["essays", *map(str, words)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def sample_rows(sample):
    with (sample / "essays.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


@pytest.fixture
def essay_file(tmp_path):
    def write(rows, header=("essay_id", "text", "score")):
        with (tmp_path / "essays.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return tmp_path / "essays.csv"

    return write


@pytest.fixture(scope="session")
def rubric_model(essays_command, sample, tmp_path_factory):
    """A model that needs no extra."""
    model = tmp_path_factory.mktemp("rubric")
    inputs = (sample / "source.txt", sample / "essays.csv")
    essays_command("train", *inputs, "--topics", sample / "topics", "--scorer", "rubric", "--out", model)
    return model


@pytest.fixture(scope="session")
def analyse(rubric_model):
    """Analyse texts with that model, and with other lines of topics if given."""
    scorer = load_scorer(str(rubric_model))
    marker = cache(scorer.marker)

    def run(*texts, topics=None):
        analyst = Analyst(marker(topics), scorer.lexicon, scorer.components, scorer)
        return analyst.analyse([Essay("e", text) for text in texts])

    return run
