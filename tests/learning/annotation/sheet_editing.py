"""Run the commands, and edit a sheet as a person would in Word."""

import docx
from click.testing import CliRunner
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from muddypoint.cli.main import cli

DETAILS, SUMMARY, ANSWERS = range(3)


def muddypoint(*words, status=0):
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def files_of(corpus):
    return [(corpus / name).read_bytes() for name in ("responses.csv", "annotations.jsonl")]


def xml(text):
    return list(parse_xml(f"<w:x {nsdecls('w')}>{text}</w:x>"))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def retype(sheet, table, row, column, content):
    """Content is plain text, or a paragraph's XML."""
    document = docx.Document(sheet)
    paragraph = document.tables[table].cell(row, column).paragraphs[0].clear()
    paragraph._p.extend(xml(content if content.startswith("<") else run(content)))
    document.save(sheet)
