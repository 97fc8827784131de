import re

import pytest

TOPICS = {"the chain rule": 5, "photosynthesis in plants": 4, "the French Revolution": 3}


@pytest.fixture(scope="session")
def answers():
    """Three unrelated sentences, varied only in punctuation, so that any model makes three bullets."""
    endings = ["", ".", "!", "...", "!!"]
    return [
        f"I did not understand {topic}{end}" for topic, times in TOPICS.items() for end in endings[:times]
    ]


@pytest.fixture
def served(tmp_path, start_muddypoint):
    """The link of a real `muddypoint serve` on a new store."""
    with start_muddypoint("serve", tmp_path / "store", "--no-browser") as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            process.terminate()
