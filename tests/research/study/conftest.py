import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli


@pytest.fixture(scope="session")
def study():
    def run(*words):
        return CliRunner().invoke(cli, ["study", *map(str, words)], catch_exceptions=False)

    return run
