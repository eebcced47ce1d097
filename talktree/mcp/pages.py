"""A tool's result as pages of text, in which every passage has its speaker, its time and a link to the page."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import urlencode

from talktree.api import Talktree
from talktree.errors import InputError
from talktree.results import Quote, ToolResult
from talktree.transcript.clock import clock

PAGE_CHARACTERS = 24_000
"""About 8,000 tokens, which is within what clients take from one call."""
_LABEL = re.compile(r"\[([^\[\]]+)\]")


def page_of(app: Talktree, result: ToolResult, number: int, site: str) -> str:
    """`site` is the address of Talktree's page."""
    pages: list[list[str]] = [[]]
    used = 0
    for block in _blocks(result, site, cache(lambda id: app.recording(id).title)):
        if used and used + len(block) > PAGE_CHARACTERS:
            pages.append([])
            used = 0
        pages[-1].append(block)
        used += len(block) + 1
    if number > len(pages):
        raise InputError(f"There is no page {number}. The last is {len(pages)}.")
    more = f" Call again with the same arguments and page={number + 1} for the next." if number < len(pages) else ""
    return "\n".join(pages[number - 1]) + (f"\n\nPage {number} of {len(pages)}.{more}" if len(pages) > 1 else "")


def link(site: str, recording: str, start: float | None, line: int) -> str:
    place = {"line": line + 1} if start is None else {"t": int(start)}
    return f"{site}/?{urlencode({'recording': recording, **place})}"


def _blocks(result: ToolResult, site: str, title: Callable[[str], str]) -> Iterator[str]:
    """Each line of the text with the passages that it cites, so that no page parts them. Then the other passages."""
    left = {str(number): quote for number, quote in enumerate(result.passages, 1)}
    moments = list(reversed(result.moments))

    def linked(label: re.Match[str]) -> str:
        if not moments or moments[-1].label != label[1]:
            return label[0]
        moment = moments.pop()
        return f"{label[0]}({link(site, moment.recording, moment.start, moment.line)})"

    def passage(number: str, quote: Quote) -> str:
        time = f"line {quote.lines[0] + 1}" if quote.start is None else clock(quote.start)
        address = link(site, quote.recording, quote.start, quote.lines[0])
        source = f"{quote.speaker or 'Unknown speaker'}, [{time}]({address}) in “{title(quote.recording)}”"
        return f"[{number}] {source}: {' '.join(quote.text.split())}"

    for line in result.text.splitlines():
        cited = [f"    {passage(number, left.pop(number))}" for number in _LABEL.findall(line) if number in left]
        yield "\n".join([_LABEL.sub(linked, line), *cited])
    yield from (passage(number, quote) for number, quote in left.items())
