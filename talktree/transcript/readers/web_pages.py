"""HTML, as the lines of a document."""

import re
import warnings
from typing import TYPE_CHECKING

from talktree.transcript.readers.office import table_line
from talktree.transcript.readers.tidy import spaced
from talktree.transcript.readers.times import STAMP

if TYPE_CHECKING:
    from bs4 import Tag

_OPENS = re.compile(
    r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*)*+"
    r"<(?:!doctype html|html|head|meta|body|main|article|section|div|p|h[1-6]|table|ul|ol|dl|cite|time|span)[\s>]"
)
_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "footer", "aside", "svg", "select", "rt"}
_BLOCKS = {"p", "div", "li", "dt", "dd", "section", "article", "main", "header", "blockquote", "pre", "table", "hr"}
_STAMP = re.compile(STAMP)
_APART = re.compile(r"[^\W_][A-Z\[]|[.,?!:\]][\w\[]")


def is_html(text: str) -> bool:
    return _OPENS.match(text) is not None


def html_text(text: str) -> str:
    from bs4 import BeautifulSoup

    with warnings.catch_warnings(action="ignore"):  # It would rather have XHTML parsed as XML.
        page = BeautifulSoup(text, "lxml")
    return re.sub(r" *\n *", "\n", _text(page))


def _text(element: "Tag") -> str:
    from bs4.element import NavigableString, Tag

    if element.name in _UNSEEN or element.has_attr("hidden"):
        return ""
    if element.name == "br":
        return "\n"
    if element.name == "pre":
        return f"\n\n{element.get_text()}\n\n"
    if element.name == "tr":
        return table_line(_text(cell) for cell in element.find_all(["td", "th"], recursive=False)) + "\n"
    parts: list[str] = []
    for child in element.children:
        if isinstance(child, Tag):
            part = _text(child)
            # Style sheets set neighbouring elements apart, but editors also split a word in two to style it.
            touches = parts and isinstance(child.previous_sibling, Tag) and _APART.match(parts[-1][-1:] + part[:1])
            parts.append(f" {part}" if touches else part)
        elif type(child) is NavigableString:  # Comments and declarations are subclasses.
            parts.append(re.sub(r"\s+", " ", child))
    only_elements = len(parts) > 2 and all(isinstance(child, Tag) for child in element.children)
    return _marked(
        element, spaced([part.strip() for part in parts]) if only_elements and _single(parts) else "".join(parts)
    )


def _single(parts: list[str]) -> bool:
    return all(len(part.split()) == 1 and "\n" not in part for part in parts)


def _marked(element: "Tag", text: str) -> str:
    """An element's text, with what its tag and class say written as a document would."""
    bare = text.strip()
    if re.fullmatch(r"h[1-6]", element.name):
        return f"\n\n# {bare}\n\n"
    speaker = element.name in ("cite", "dt") or "speaker" in " ".join(element.get_attribute_list("class"))
    if _STAMP.fullmatch(bare) and element.name not in ("td", "th"):
        text = f"[{bare}] "
    elif speaker and 0 < len(bare.split()) < 5 and ":" not in bare and element.name not in ("td", "th"):
        text = f"{bare}: "
    return f"\n\n{text}\n\n" if element.name in _BLOCKS else text
