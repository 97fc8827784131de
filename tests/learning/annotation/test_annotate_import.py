import copy
import csv
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from hypothesis import given, settings
from hypothesis import strategies as st
from sheet_editing import ANSWERS, DETAILS, SUMMARY, files_of, muddypoint, retype, run, xml

from muddypoint.learning.annotation.importing import ImportOptions, import_sheets
from muddypoint.learning.annotation.palette import PALETTE
from muddypoint.learning.annotation.records import (
    Entry,
    Mark,
    Row,
    Section,
    Sheet,
    letters,
    marks_of,
    writable,
)
from muddypoint.learning.annotation.writing import save_sheet
from muddypoint.learning.corpus.reading import read_corpus

YELLOW, GREEN = PALETTE[:2]
PROMPT = "What was “confusing”?"
SECTION = Section(
    PROMPT,
    (Entry(1, YELLOW, "Q-Q plots", "2"), Entry(2, GREEN, "the CLT", "1")),
    (
        Row("1", "the q-q plot again", (Mark(4, 12, YELLOW),)),
        Row("2", "=QQ plots\nand the CLT", (Mark(1, 9, YELLOW), Mark(18, 21, GREEN))),
        Row("3", "nothing 🙂"),
    ),
)
SHEET = Sheet("CS 101/A", "007", (SECTION,), "Ada")
BULLETS = [("Q-Q plots", 2, ["q-q plot", "QQ plots"]), ("the CLT", 1, ["CLT"])]


def bullets_in(corpus, annotation=0):
    (group,) = read_corpus(corpus)
    texts = {response.student: response.text for response in group.group.responses}
    return [
        (bullet.phrase, bullet.supporters, [texts[h.student][h.start : h.end] for h in bullet.highlights])
        for bullet in group.annotations[annotation].bullets
    ]


def shading(fill):
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'


@pytest.fixture
def sheet(tmp_path):
    return save_sheet(SHEET, tmp_path / "sheets")


@pytest.fixture
def load(sheet, corpus):
    return lambda *options, status=0: muddypoint(
        "annotate", "import", sheet, "--out", corpus, *options, status=status
    )


def test_a_sheet_becomes_a_corpus(load, corpus):
    assert "counts 2, 1\nImported 1 annotation" in load()
    assert bullets_in(corpus) == BULLETS
    (group,) = read_corpus(corpus)
    assert (group.group.key, group.annotations[0].annotator) == (("CS 101/A", "007", PROMPT), "Ada")
    assert [r.text for r in group.group.responses] == [
        " =QQ plots\nand the CLT",
        "nothing 🙂",
        "the q-q plot again",
    ]


ON, OFF = '<w:highlight w:val="yellow"/>', '<w:highlight w:val="none"/>'
BY = 'w:id="1" w:author="Ada"'
WAYS_TO_SAVE = {
    "split runs": run("q", ON)
    + '<w:proofErr w:type="spellStart"/>'
    + run("-q pl", ON + "<w:b/>")
    + run("ot", ON),
    "word by word": run("q-q", ON) + run(" ") + run("plot", ON),
    "spaces too": run(" q-q plot ", ON),
    "shading": run("q-q plot", shading("ffff00")),
    "shading for a highlight": run("q-q plot", OFF + shading("FFFF00")),
    "a highlight over shading": run("q-q plot", ON + shading("00FF00")),
    "a paler shade": run("q-q plot", shading("FFFFA6")),
    "white shading": run("q-q plot", ON) + run(" here", shading("FFFFFF")),
    "a link": f'<w:hyperlink w:anchor="a">{run("q-q plot", ON)}</w:hyperlink>',
    "a content control": f"<w:sdt><w:sdtContent>{run('q-q plot', ON)}</w:sdtContent></w:sdt>",
    "tracked words": f"<w:ins {BY}>{run('q-q plot', ON)}</w:ins>"
    f"<w:del {BY}><w:r><w:rPr>{ON}</w:rPr><w:delText>gone</w:delText><w:tab/></w:r></w:del>",
    "a tracked move": f"<w:moveFrom {BY}>{run('q-q plot', ON)}</w:moveFrom>"
    f"<w:moveTo {BY}>{run('q-q plot', ON)}</w:moveTo>",
    "tracked colours": run("q-q plot", f"{ON}<w:rPrChange {BY}><w:rPr/></w:rPrChange>")
    + run(" here", f"<w:rPrChange {BY}><w:rPr>{ON}</w:rPr></w:rPrChange>"),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_highlight_reads_the_same_however_it_was_saved(way, sheet, load, corpus):
    retype(sheet, ANSWERS, 1, 1, run("the ") + WAYS_TO_SAVE[way] + run(" again"))
    load()
    assert bullets_in(corpus) == BULLETS


def test_a_tracked_deletion_of_a_bullet_leaves_its_highlights_reported(sheet, load, corpus):
    document = docx.Document(sheet)
    document.tables[SUMMARY].rows[1]._tr.get_or_add_trPr().extend(xml(f"<w:del {BY}/>"))
    document.save(sheet)
    assert "yellow (rows 1, 2) is no bullet's colour, and was left out" in load()
    assert bullets_in(corpus) == BULLETS[1:]


def test_a_table_split_in_two_is_one(sheet, load, corpus):
    document = docx.Document(sheet)
    first = document.tables[ANSWERS]._tbl
    first.addnext(second := copy.deepcopy(first))
    for row in [*first.tr_lst[2:], *second.tr_lst[:2]]:
        row.getparent().remove(row)
    document.save(sheet)
    load()
    assert bullets_in(corpus) == BULLETS


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_sheet_survives_libreoffice(tmp_path, corpus):
    rows = tuple(
        Row(str(i), f"a\u2011b\xadc\t<{i}>  d\ne", (Mark(0, 9, c),)) for i, c in enumerate(PALETTE[:9])
    )
    entries = tuple(Entry(i, colour, f"topic {i}", "1") for i, colour in enumerate(PALETTE[:9]))
    path = original = save_sheet(Sheet("Été", "1", (SECTION, Section("All", entries, rows)), "Ada"), tmp_path)
    for kind in ("odt", "docx"):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", tmp_path / kind, path]
        subprocess.run(command, check=True, capture_output=True)
        path = tmp_path / kind / f"{path.stem}.{kind}"
    muddypoint("annotate", "import", original, "--out", corpus)
    assert "2 already there" in muddypoint("annotate", "import", path, "--out", corpus)


def test_a_count_that_disagrees_is_reported_and_kept(sheet, load, corpus):
    retype(sheet, SUMMARY, 1, 2, "3 students")
    retype(sheet, SUMMARY, 2, 2, "")
    assert "prompt 1: bullet 1 (yellow) has the count 3, but is highlighted for 2 (rows 1, 2)" in load()
    assert [count for _, count, _ in bullets_in(corpus)] == [3, 1]


def test_kinds_are_typed_or_plain_from_the_phrase(sheet, load, corpus):
    for row, phrase in [(3, "No confusion"), (4, "Other statements"), (5, "null"), (6, "all sorts")]:
        retype(sheet, SUMMARY, row, 1, phrase)
    retype(sheet, SUMMARY, 5, 3, "topic")
    retype(sheet, SUMMARY, 6, 3, "Other")
    load()
    kinds = [bullet.kind for bullet in read_corpus(corpus)[0].annotations[0].bullets]
    assert kinds == ["topic", "topic", "nothing", "other", "topic", "other"]


def test_the_papers_layout_is_read_without_its_student_ids(tmp_path, corpus):
    document = docx.Document()
    document.add_heading("Prompt1: “What was confusing?”")
    answers = [("student_id ", "sentence_id", "responses"), ("e7951", "1", "Hm."), (" ", "2", "*p values")]
    answers += [("e1520", "3", "*the p value")]
    for lines in (answers, [("Rank", "Phrases", "Student number"), ("*1", "P-values", "2")]):
        table = document.add_table(0, 3)
        for line in lines:
            for cell, text in zip(table.add_row().cells, line, strict=True):
                font = cell.paragraphs[0].add_run(text.lstrip("*")).font
                font.highlight_color = WD_COLOR_INDEX.PINK if "*" in text else None
    document.save(path := tmp_path / "lecture_15_annotated.docx")
    muddypoint("annotate", "import", path, "--out", corpus, "--course", "A")
    assert bullets_in(corpus) == [("P-values", 2, ["p values", "the p value"])]
    group = read_corpus(corpus)[0].group
    assert (group.key, group.students) == (("A", "15", "What was confusing?"), 2)
    assert b"e7951" not in b"".join(files_of(corpus))


def test_an_existing_corpus_keeps_its_bytes_and_its_students(load, corpus):
    corpus.mkdir()
    answers = [("u1", "  the  q-q plot again "), ("u2", "=QQ plots\r\nand the CLT"), ("u3", "nothing 🙂")]
    with (corpus / "responses.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = [(text, "late", student, "CS 101/A", "007", PROMPT) for student, text in answers]
        header = ("response", "note", "student", "course", "lecture", "prompt")
        csv.writer(file).writerows([header, *rows, ("unannotated", "", "u1", "B", "1", "Why?")])
    line = {
        "course": "CS 101/A",
        "lecture": "007",
        "prompt": PROMPT,
        "annotator": "Bo",
        "bullets": [],
        "x": 1,
    }
    (corpus / "annotations.jsonl").write_text(json.dumps(line))
    before = files_of(corpus)
    load()
    assert bullets_in(corpus, 1) == BULLETS
    assert files_of(corpus)[0] == before[0]
    load("--lecture", "8")
    assert all(new.startswith(old) for new, old in zip(files_of(corpus), before, strict=True))
    assert [(group.group.students, len(group.annotations)) for group in read_corpus(corpus)] == [
        (3, 2),
        (3, 1),
    ]


def test_earlier_work_is_replaced_only_when_asked(sheet, load, corpus):
    load()
    before = files_of(corpus)
    assert "1 already there" in load()
    retype(sheet, SUMMARY, 2, 1, "central limit theorem")
    assert "--replace" in load(status=1)
    assert files_of(corpus) == before
    load("--annotator", "Bo")
    retype(sheet, SUMMARY, 2, 1, "limits")
    load("--replace")
    assert [bullets_in(corpus, annotation)[1][0] for annotation in (0, 1)] == [
        "limits",
        "central limit theorem",
    ]


def test_two_sheets_under_one_name_do_not_replace_each_other(sheet, corpus):
    retype(shutil.copy(sheet, sheet.with_name("second.docx")), SUMMARY, 2, 1, "limits")
    output = muddypoint("annotate", "import", sheet.parent, "--out", corpus, "--replace", status=1)
    assert "second.docx: prompt 1: another of these sheets" in output
    assert bullets_in(corpus) == BULLETS


@pytest.mark.parametrize(
    ("place", "content", "message"),
    [
        (
            (ANSWERS, 3, 1),
            "reworded",
            "lacks 1 of the answers that the corpus has for this prompt, and its row 3",
        ),
        ((ANSWERS, 3, 0), "2", "has row 2 twice"),
        ((SUMMARY, 1, 2), "2 or 3", "the count of bullet 1 must be one whole number"),
        ((SUMMARY, 1, 3), "big", "the kind of bullet 1"),
        ((SUMMARY, 2, 0), run("2", ON), "bullets 1 and 2 are both yellow"),
        ((ANSWERS, 0, 1), "?", "lost its header"),
        ((DETAILS, 3, 1), "muddypoint format 2, draft 0", "upgrade"),
    ],
)
def test_a_faulty_sheet_is_named_and_changes_nothing(place, content, message, sheet, load, corpus):
    load()
    before = files_of(corpus)
    retype(sheet, *place, content)
    output = load("--replace", status=1)
    assert message in output and sheet.name in output
    assert files_of(corpus) == before


def test_files_that_are_no_sheets_do_not_stop_the_others(sheet, corpus):
    sheet.with_name("cut.docx").write_bytes(sheet.read_bytes()[:2000])
    sheet.with_name("~$open.docx").write_bytes(b"lock")
    zipfile.ZipFile(sheet.with_name("other.odt"), "w").close()
    docx.Document().save(sheet.with_name("letter.docx"))
    output = muddypoint("annotate", "import", sheet.parent, "gone.docx", "--out", corpus, status=1)
    named = [Path(line.split(": ")[1]).name for line in output.splitlines() if line.startswith("Error")]
    assert named == ["cut.docx", "letter.docx", "other.odt", "gone.docx"]
    assert bullets_in(corpus) == BULLETS


def test_a_broken_corpus_is_named_by_file_and_line(load, corpus):
    load()
    path = corpus / "annotations.jsonl"
    path.write_text(path.read_text("utf-8").replace('"end":12', '"end":99'), "utf-8")
    assert "annotations.jsonl, line 1: the span 4-99 is out of range" in load("--annotator", "Bo", status=1)


def test_an_edit_that_moves_a_highlight_is_noticed(load, corpus):
    load()
    path = corpus / "responses.csv"
    path.write_bytes(path.read_bytes().replace(b"the q-q", b"oh the q-q"))
    assert "line 1: the span 4-12 no longer holds the highlighted words" in load(status=1)


@settings(max_examples=20)
@given(st.lists(st.lists(st.tuples(st.text(max_size=6), st.booleans()), max_size=5), min_size=1, max_size=6))
def test_any_text_keeps_its_highlights(tmp_path_factory, answers):
    folder, rows = tmp_path_factory.mktemp("any"), []
    for number, pieces in enumerate(answers):
        text = writable("".join(piece for piece, _ in pieces)) + "."
        colours = [YELLOW if is_on else None for piece, is_on in pieces for _ in piece]
        rows.append(Row(str(number), text, marks_of(text, [*colours, None])))
    path = save_sheet(Sheet("c", "1", (Section("", (Entry(1, YELLOW, "x"),), tuple(rows)),), "Ada"), folder)
    assert import_sheets([path], folder, ImportOptions())[0].error is None
    expected = "".join(letters(piece) for pieces in answers for piece, is_on in pieces if is_on)
    assert letters("".join(bullets_in(folder)[0][2])) == expected
