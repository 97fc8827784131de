"""Undo what a platform did to an answer: its HTML, its links, and its stand-ins for no answer."""

import html
import re
from collections.abc import Sequence

from muddypoint.reading.cells import FILE_NAME, sample

IMAGE_MASK, FILE_MASK, LINK_MASK = "[image]", "[file]", "[link]"

_NO_ANSWER = (
    r"(?:left )?blank|no (?:response|answer|reply|text)(?: (?:given|entered|provided|recorded|submitted))?"
    r"|(?:not |un)answered|did not (?:answer|respond)|sin respuesta|en blanco|keine (?:antwort|angabe)"
    r"|(?:pas de|sans) réponse|sem resposta|em branco|nessuna risposta|geen antwoord|未回答|未作答|無回答"
)
# Elsewhere these words may be an answer, so they count only in brackets.
_NO_ANSWER_IN_BRACKETS = "empty|skipped|missing|illegible|unreadable|leer|vide|vacío|空|跳过"
_is_placeholder = re.compile(
    rf"[\s*_]*(?::?[-–—]+:?|-99|#N/A|{_NO_ANSWER}"
    rf"|[\[(<{{（] ?(?:{_NO_ANSWER}|{_NO_ANSWER_IN_BRACKETS})\.? ?[\])>}}）])[\s*_]*",
    re.IGNORECASE,
).fullmatch
_LONGEST_PLACEHOLDER = 26

# Only well-formed tags with HTML's own names. A parser would also swallow the <K,V> of Map<K,V>.
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>"""
_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|tr|table|tbody|thead|pre|blockquote"
_INLINE = "span|a|b|i|u|s|em|strong|code|font|sub|sup|td|th|img|link|script|mark|small|strike|o:p"
_TAG = re.compile(rf"</?(?:({_BLOCKS})|({_INLINE})){_ATTRIBUTES}|<!--[^<>]*-->", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>\s*", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;(?=nbsp;|#\d+;))?(#?\w{1,10};)")
_ALT = re.compile(r'\balt="(?:LaTeX: )?([^"]*)"')
# An editor closes a cell with a block, and leaves no space between the text and its first tag.
_EDITORS_END = re.compile(rf"</(?:{_BLOCKS})>(?:\s|&nbsp;|<br ?/?>)*$", re.IGNORECASE)
_EDITORS_START = re.compile(r"\s*<|[^<]*[^<\s]<(?:p|div|ul|ol)[ >]", re.IGNORECASE)
_EDITORS_STYLE = re.compile(r'<(?:span|p) (?:style|lang|dir|class)="[^"<]*"[^<>]*>[^<]')
# The words around a tag or an entity that a student is asking about.
_BEFORE_CODE = re.compile(r"(?:\b(?:the|an?|does|is|use|using|write|type|vs\.?|of|about) |[`\"'“])$", re.I)
_AFTER_CODE = re.compile(r" (?:tags?|elements?|entity|means?|do|does|vs|instead)\b|[`”]", re.IGNORECASE)

# Canvas writes an equation, an image or an attachment as "[description] (address)".
_CANVAS_ADDRESS = r"(?:https?://[^\s()/]+)?(?:/[^\s()/]+){0,5}?/(?:equation_images|files|media_objects\w*)/"
_CANVAS_EQUATION = re.compile(
    r"\[(?:LaTeX: )?((?:(?!\[LaTeX: |\] ?\().){1,500})\] ?\(\S*?/equation_images/\S*\)"
)
_CANVAS_FILE = re.compile(rf"\[([^\[\]]{{0,200}})\] ?\({_CANVAS_ADDRESS}[^\s()]*\)")
_PRIVATE_ADDRESS = re.compile(r"(?<!\S)\S{0,200}?(?:/users/\d+/files/|[?&]verifier=)\S*")


def clean(cells: Sequence[str], is_html: bool = False) -> Sequence[str]:
    """A column's answers as their writers saw them. `is_html`: the platform writes nothing else."""
    marked = [row for row, cell in enumerate(cells) if "<" in cell or "&" in cell or "_x000D_" in cell]
    texts = list(cells)
    if marked and not is_html:
        # If many cells have an editor's markup, then tags such as <b> in the others are the editor's too.
        untyped = [cell for cell in sample(cells[:200]) if _is_from_editor(cell) or _plain_text(cell) != cell]
        is_html = len(untyped) >= max(2, 0.3 * len(sample(cells[:200])))
    for row in marked:
        cell = texts[row].replace("_x000D_", "")
        if cell.startswith(("&lt;p&gt;", "&lt;p ", "&lt;div")) and cell.endswith("&gt;"):
            cell = html.unescape(cell)
        texts[row] = html_text(cell) if is_html or _is_from_editor(cell) else _plain_text(cell)
    short = {text for text in texts if len(text) <= _LONGEST_PLACEHOLDER}
    placeholders = set(filter(_is_placeholder, short))
    return ["" if text in placeholders else text for text in texts] if placeholders else texts


def html_text(cell: str) -> str:
    """The text of HTML."""
    closed = set(re.findall(r"</(\w+)", cell.lower()))
    text = _TAG.sub(lambda tag: _tag_text(tag, closed), cell)
    text = _ENTITY.sub(_entity_text, re.sub("(?:\0\\s*)+", "\n", text))
    return text.replace("\xa0", " ").strip()


def without_links(text: str) -> str:
    """Keep the formula of an equation, and nothing of an upload: its name and address tell whose it is."""
    if "/equation_images/" in text:
        text = _CANVAS_EQUATION.sub(r"\1", text)
    text = _CANVAS_FILE.sub(_upload_mask, text)
    return _PRIVATE_ADDRESS.sub(LINK_MASK, text) if "/users/" in text or "verifier=" in text else text


def _is_from_editor(cell: str) -> bool:
    is_wrapped = _EDITORS_END.search(cell[-80:]) and _EDITORS_START.match(cell)
    is_unclosed = cell.startswith("<p>") and cell[3:4].isalnum() and "</p>" not in cell
    return bool(is_wrapped or is_unclosed or _EDITORS_STYLE.match(cell))


def _plain_text(cell: str) -> str:
    """Text that no editor wrapped may still have had its line breaks and special characters escaped."""
    text = _LINE_BREAK.sub(lambda tag: tag[0] if _is_asked_about(tag) else "\n", cell)
    text = _ENTITY.sub(lambda entity: entity[0] if _is_asked_about(entity) else _entity_text(entity), text)
    return cell if text == cell else text.replace("\xa0", " ").strip()


def _is_asked_about(code: re.Match[str]) -> bool:
    text, start, end = code.string, code.start(), code.start() + len(code[0].rstrip())
    before = _BEFORE_CODE.search(text, max(0, start - 8), start)
    stands_alone = not text[end : end + 1].isalnum()
    is_quote = code[0] in ("&quot;", "&#039;", "&#39;")
    follows_space = not text[start - 1 : start].strip()
    # An editor puts no space after a tag, so one between two spaces is a word of the sentence.
    is_word = code[0][0] == "<" and text[start - 1 : start] == text[end : end + 1] == " "
    is_named = before or is_word or (follows_space and _AFTER_CODE.match(text, end))
    return stands_alone and not is_quote and bool(is_named)


def _tag_text(tag: re.Match[str], closed: set[str]) -> str:
    name = (tag[1] or tag[2] or "").lower()
    if name == "img":
        # An equation is an image whose description is its source.
        alt = _ALT.search(tag[0])
        is_equation = alt and re.search("latex|equation|tex", tag[0], re.I) and not FILE_NAME.search(alt[1])
        return alt[1] if alt and is_equation else IMAGE_MASK
    if name not in closed and _is_asked_about(tag):
        return tag[0]
    # A null marks a block's edge, and 10<sup>3</sup> is not 103.
    return "\0" if tag[1] else "^" if tag[0].startswith("<sup") else ""


def _entity_text(entity: re.Match[str]) -> str:
    # One at a time, with its semicolon: html.unescape alone would turn "x &not y" into "x ¬ y".
    return html.unescape("&" + entity[1])


def _upload_mask(upload: re.Match[str]) -> str:
    return (
        IMAGE_MASK if re.search(r"\.(?:png|jpe?g|gif|heic|webp)\]|/preview", upload[0], re.I) else FILE_MASK
    )
