import csv
import json
from collections import Counter
from itertools import count

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli
from muddypoint.config import load_config
from muddypoint.pipelines.nightly import nightly
from muddypoint.pipelines.summarize import summarize_files

COLUMNS = ("course", "lecture", "student_id", "response", "submitted_at")


class Centre:
    """A config with its inbox and store."""

    def __init__(self, folder):
        self.folder, self.inbox, self.store = folder, folder / "inbox", folder / "store"
        self.config = folder / "centre.toml"
        self.inbox.mkdir()
        self.configure()
        self._numbers = count()

    def configure(self, more=""):
        self.config.write_text(f'inputs = "inbox"\nstore = "store"\n{more}')

    def export(self, name, rows):
        """Rows are (course, lecture, student, response), and may end with a time."""
        with (self.inbox / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([COLUMNS[: len(rows[0])], *rows])
        return self.inbox / name

    def write(self, name, *lines):
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in lines))
        return path

    def night(self):
        return nightly(load_config(self.config))

    def command(self, name, *words, typed=None):
        return CliRunner().invoke(
            cli, [name, str(self.config), *map(str, words)], input=typed, catch_exceptions=False
        )

    def fresh(self):
        """The store that one `summarize` of the inbox gives."""
        config, out = load_config(self.config), self.folder / f"fresh{next(self._numbers)}"
        summarize_files(self.inbox, out, config.settings, config.reading)
        return out

    def rows(self, table):
        return pq.read_table(self.store / table).to_pylist()

    def sizes(self):
        return Counter(f"{row['course']} {row['lecture']}" for row in self.rows("responses"))

    def records(self):
        return [json.loads(path.read_text()) for path in sorted((self.store / "runs").iterdir())]

    def pages(self, store=None):
        return {path.name: path.read_text() for path in ((store or self.store) / "report").glob("*.html")}

    def everything(self):
        """All that can be read from the store, names of files included."""
        files = [path for path in self.store.rglob("*") if path.is_file()]
        contents = [pq.read_table(p).to_pylist() if p.suffix == ".parquet" else p.read_text() for p in files]
        return repr([contents, [path.name for path in files]]).lower()


@pytest.fixture
def centre(tmp_path):
    return Centre(tmp_path)
