import pytest


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "corpus"
