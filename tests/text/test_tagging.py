import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from muddypoint.text.languages import dictionary
from muddypoint.text.tagging import tag
from muddypoint.text.words import stems


def test_tags_and_chunks_are_those_that_stored_taggers_learned():
    tagged = tag("i liked The proof of induction")
    assert tagged.tags == ["PRP", "VBD", "DT", "NN", "IN", "NN"]
    assert tagged.chunks == ["B-NP", "B-VP", "B-NP", "I-NP", "B-PP", "B-NP"]


def test_ask_does_not_load_the_tagger(tmp_path):
    (tmp_path / "notes.txt").write_text("Nested for loops were hard.")
    program = f"""
import sys
from muddypoint.query.search import Search
from muddypoint.query.sources import Filters, read_sources
assert Search(read_sources([{str(tmp_path)!r}], Filters()), "for loops").hit(0).matching
assert "textblob" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_threads_get_the_same_stems():
    words = list(dictionary("en"))[:5000]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(stems, [words] * 4, ["en"] * 4)) == [stems(words, "en")] * 4
