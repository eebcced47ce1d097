"""Search and ask."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import cast

from talktree.api import Filters, Talktree
from talktree.cli.opening import opened
from talktree.cli.printing import place, printable, say, show
from talktree.results import Answer, Event, Passage, Quote, Step, Text


def search(args: Namespace) -> None:
    with opened(args) as app:
        found = app.search(" ".join(args.query), args.recordings, args.words, **_filters(args))
        if not found and not args.json:
            say("Nothing is in scope. `talktree list` shows the recordings.")
        show(args, found, (f"{_source(app, each, ', '.join(each.speakers))}\n{each.text}\n" for each in found))


def ask(args: Namespace) -> None:
    with opened(args) as app:
        events = app.stream(" ".join(args.question), args.recordings, args.conversation, **_filters(args))
        *_, answer = _watched(events) if sys.stderr.isatty() and app.model else events
        assert isinstance(answer, Answer)
        show(args, answer, _lines(app, answer))


def _filters(args: Namespace) -> Filters:
    return cast(Filters, {name: getattr(args, name) for name in Filters.__annotations__})


def _watched(events: Iterable[Event]) -> Iterator[Event]:
    """Show the answer as it is written. That makes way for the final text, which has the citations."""
    from rich import console, live, text

    written = ""
    with live.Live(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as display:
        for event in events:
            if isinstance(event, Text):
                written = event.text if event.replace else written + event.text
            display.update(text.Text(printable(f"{event.text}…" if isinstance(event, Step) else written)))
            yield event


def _lines(app: Talktree, answer: Answer) -> Iterator[str]:
    yield answer.text
    for number, quote in enumerate(answer.quotes, 1):
        yield "\n" * (number == 1) + f"[{number}] {_source(app, quote, quote.speaker)}"
        if not quote.inline and quote.text not in answer.text:
            yield f"    “{quote.text}”"
        if quote.url:
            yield f"    {quote.url}"
    for proposal in answer.proposals:
        yield f"\nSuggested, and not applied: {proposal.text}."
    if answer.basis:
        yield f"\n{answer.basis}"
    if answer.related:
        yield "\n".join(["\nYou could ask:", *(f"- {question}" for question in answer.related)])


def _source(app: Talktree, found: Quote | Passage, who: str | None) -> str:
    return ", ".join(filter(None, [who, place(found.start, found.lines[0]), app.recording(found.recording).title]))
