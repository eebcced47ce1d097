"""Minutes as Markdown, as the text of an email, and as a Word file. Each has the sections that the page shows."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from talktree.chapters.export import plain
from talktree.errors import InputError
from talktree.results import Minutes, MinutesItem
from talktree.transcript.clock import clock

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Block(NamedTuple):
    style: Literal["title", "heading", "topic", "text", "item", "task", "done", "answer", "notice"]
    text: str
    start: float | None = None
    url: str | None = None


def item_text(item: MinutesItem, *, mark_likely: bool = False) -> str:
    """An item on one line, with who said it, who is to do it, and by when."""
    text = f"{item.speaker}: {item.text}" if item.speaker else item.text
    owner = None if item.owner == item.speaker or text.startswith(f"{item.owner} ") else item.owner
    facts = [owner and f"Owner: {owner}", item.due and f"Due: {item.due}"]
    facts += ["Likely" * (mark_likely and item.likely), "Not confirmed by the transcript" * item.doubtful]
    return f"{text} ({'; '.join(filter(None, facts))})" if any(facts) else text


def _blocks(minutes: Minutes, ids: bool) -> Iterator[_Block]:
    def listed(items: tuple[MinutesItem, ...]) -> Iterator[_Block]:
        mixed = not all(item.likely for item in items)  # Otherwise the heading says so.
        for item in items:
            text = item_text(item, mark_likely=mixed) + f" #{item.id}" * ids
            yield _Block(
                "item" if item.kind != "actions" else "done" if item.done else "task", text, item.start, item.url
            )
            if item.answer:
                yield _Block("answer", f"Answer: {item.answer}")

    yield _Block("title", minutes.title)
    if minutes.date:
        yield _Block("text", minutes.date.isoformat())
    for section in minutes.sections:
        if section.heading:
            yield _Block("heading", section.heading)
        yield from (_Block("text", line) for line in section.text.splitlines() if line)
        yield from listed(section.items)
        for topic in section.topics:
            yield _Block("topic", topic.title, topic.start)
            yield from listed(topic.points)
    yield _Block("notice", minutes.notice)


def _moment(block: _Block) -> str:
    return "" if block.start is None else f" ({clock(block.start)})"


def _joined(blocks: Iterator[_Block], line: Callable[[_Block], str], tight: tuple[str, ...] = ()) -> str:
    """The items of a list stay together, and so does what follows a `tight` block."""
    text, before, listed = "", "", ("item", "task", "done", "answer")
    for block in blocks:
        close = (before in listed and block.style in listed) or (before in tight and block.style != "topic")
        text += ("" if not text else "\n" if close else "\n\n") + line(block)
        before = block.style
    return text + "\n"


def as_markdown(minutes: Minutes) -> str:
    forms = {"title": "# {}", "heading": "## {}", "topic": "### {}", "text": "{}", "notice": "*{}*"}
    forms |= {"item": "- {}", "task": "- [ ] {}", "done": "- [x] {}", "answer": "  - {}"}

    def line(block: _Block) -> str:
        linked = block.url and block.start is not None
        moment = f" ([{clock(block.start or 0)}]({quote(block.url or '', safe=':/?#&=%+@,;')}))" if linked else None
        return forms[block.style].format(plain(block.text) + (moment or _moment(block)))

    return _joined(_blocks(minutes, ids=False), line)


def as_text(minutes: Minutes, *, ids: bool = False) -> str:
    """`ids` adds each item's id, by which it is edited."""
    forms = {"heading": "{}:", "item": "- {}", "task": "- [ ] {}", "done": "- [x] {}", "answer": "  {}"}
    return _joined(
        _blocks(minutes, ids), lambda b: forms.get(b.style, "{}").format(b.text + _moment(b)), ("heading", "topic")
    )


def as_word(minutes: Minutes) -> bytes:
    import docx

    styles = {"title": "Title", "heading": "Heading 1", "topic": "Heading 2", "text": "Normal", "notice": "Quote"}
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = _NOT_IN_XML.sub("", minutes.title)[:255], "", ""
    for block in _blocks(minutes, ids=False):
        text = {"task": "☐ ", "done": "☑ "}.get(block.style, "") + block.text + _moment(block)
        style = styles.get(block.style, "List Bullet 2" if block.style == "answer" else "List Bullet")
        document.add_paragraph(_NOT_IN_XML.sub("", text), style)
    document.save(file := io.BytesIO())
    return file.getvalue()


MINUTES_FORMATS = {"markdown": ".md", "docx": ".docx", "text": ".txt"}
"""Each format, with the ending of a file in it."""


def document(minutes: Minutes, format: str) -> bytes:
    if format not in MINUTES_FORMATS:
        raise InputError(f"Minutes have no format {format!r}. Choose from {', '.join(MINUTES_FORMATS)}.")
    return (
        as_word(minutes) if format == "docx" else (as_markdown if format == "markdown" else as_text)(minutes).encode()
    )
