"""Templates of minutes: Markdown files whose headings are the sections, and whose prose is a prompt."""

import re
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from talktree.errors import InputError

LISTS = ("summary", "attendees", "overview", "topics", "decisions", "actions", "questions", "quiz", "quotes")
"""What Talktree can put in a section by itself."""
DEFAULTS = {"meeting": "minutes", "lecture": "lecture", "podcast": "podcast"}
_SLOT = re.compile(r"\{\{(.*?)\}\}")
_MOST_BYTES = 20_000


class TemplateSection(NamedTuple):
    heading: str
    shows: str
    """One of `LISTS`, or nothing."""
    prompt: str
    """What an able model is to write here instead."""
    text: str
    """Shown as it is."""


class Template(NamedTuple):
    name: str
    title: str
    guidance: str
    sections: list[TemplateSection]


def template_files(folder: Path) -> dict[str, Path]:
    """By name. The user's own, in `folder`, take the place of Talktree's."""
    shipped = Path(str(files("talktree.prompts"))) / "templates"
    return {path.stem.lower(): path for each in (shipped, folder) for path in sorted(each.glob("*.md"))}


def load_template(name: str, folder: Path) -> Template:
    known = template_files(folder)
    if not (path := known.get(name.lower())):
        raise InputError(f"There is no template {name!r}. Choose from {', '.join(known)}.")
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"The template {path.name} is longer than {_MOST_BYTES:,} bytes. Shorten it.")
        return parse_template(name.lower(), path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise InputError(f"Can't read the template {path.name}. Save it as UTF-8 text.") from error


def parse_template(name: str, text: str) -> Template:
    head, *blocks = re.split(r"(?m)^##(?= |$)", text)
    title = re.search(r"(?m)^# +(.+)", head)
    sections = [_section(name, block) for block in blocks]
    if not sections:
        raise InputError(f"The template {name} has no sections. Start each with a line such as “## Risks”.")
    guidance = " ".join(head.replace(title[0] if title else "", "").split())
    return Template(name, title[1].strip() if title else name, guidance, sections)


def _section(name: str, block: str) -> TemplateSection:
    heading, _, body = block.partition("\n")
    slots = [slot.strip() for slot in _SLOT.findall(body)]
    if len(slots) > 1 or not set(slots) <= set(LISTS):
        raise InputError(f"In the template {name}, give “{heading.strip()}” at most one of: {', '.join(LISTS)}.")
    lines = _SLOT.sub("", body).splitlines()
    prompt = " ".join(word for line in lines if not line.startswith(">") for word in line.split())
    literal = "\n".join(line[1:].strip() for line in lines if line.startswith(">"))
    return TemplateSection(heading.strip(), "".join(slots), prompt, literal)
