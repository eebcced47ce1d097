"""A small model words what the scorer picks, one short excerpt at a time. What fails its check is not used."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle

from talktree.models.chat import ChatModel
from talktree.models.messages import Message
from talktree.prompts import render
from talktree.summaries import claims, points
from talktree.summaries.claims import Source
from talktree.summaries.condensing import language_name
from talktree.summaries.scorer import ASIDES, TASKS
from talktree.summaries.types import Item, Point
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.words import count_words, shorten

LANGUAGES = frozenset(["en", "de", "es", "fr", "it", "pt"])
"""Those that the built-in model was trained to write."""
_EXCERPT_WORDS = 105
"""Reading takes most of a small model's time."""
_NOTES_WORDS = 190
_LEAST_WORDS = 4
_WHOLE_SENTENCE = re.compile(r"\S.*?[.!?](?=\s|$)")
_SURE, _REPORT, _ASIDE = 0.4, 0.05, 0.5


def relisted(item: Item, spoken: float, written: Mapping[str, float]) -> Item | None:
    """The scorer reads a written sentence better than a spoken one, so it gets a second look at its doubtful picks.

    `spoken` is the chance that the picked sentence settles or assigns something, and `written` has the acts of the
    item's new text. A plain report becomes a point, and the running of the meeting is left out.
    """
    if spoken > _SURE or item.source != "model":
        return item
    if sum(written[act] for act in ASIDES) > _ASIDE:
        return None
    if item.kind in ("decisions", "actions") and sum(written[act] for act in ("decision", *TASKS)) < _REPORT:
        return item._replace(kind="points", owner="", due="", likely=False)
    return item


class Rewording:
    def __init__(self, model: ChatModel, timeline: Timeline, shown: Sequence[str]) -> None:
        self._model, self._timeline = model, timeline
        self._source = Source(timeline, points.as_points(timeline, range(len(timeline))), shown)

    def item(self, item: Item) -> Item:
        """`item` in the model's words, or else as it was."""
        lines, source = self._excerpt(item), self._source
        marked, speaker = [], None
        for line in lines:  # A name is read only where it changes, and in the lines that are to be reported.
            own, is_key = (
                self._timeline.placeholder(line.sentence),
                line.sentence in (item.span.first, item.span.stop - 1),
            )
            said = line.text if is_key or own != speaker else line.text.removeprefix(f"{own}: ")
            marked.append(">> " * is_key + source.named(shorten(said, 70)))
            speaker = own
        asked = "\n".join([*marked, "", "One short sentence on the >> lines:"])
        text = source.cleaned(self._write("reword", asked, 60).partition("\n")[0].removeprefix(">>"))
        if count_words(text) < _LEAST_WORDS or not source.follows(text, lines, strict=True):
            return item
        return item._replace(text=text, source="model", speaker="")

    def title(self, terms: Sequence[str], notes: Sequence[Item]) -> str | None:
        given = self._notes(f"Terms: {', '.join(terms)}", notes, _NOTES_WORDS // 3)
        written = self._source.cleaned(self._write("heading", given, 20).partition("\n")[0])
        return claims.heading(written, given, self._timeline.language)

    def description(self, genre: str, titles: Sequence[str], notes: Sequence[Item]) -> tuple[str | None, str | None]:
        """The recording's title and synopsis."""
        given = self._notes(f"A {genre}. Chapters: {'; '.join(titles[:16])}", notes, _NOTES_WORDS // 2)
        title, _, rest = self._write("synopsis", given, 90, keep_cut=True).partition("\n")
        source, lines = self._source, [Point(self._source.cleaned(line), 0) for line in given.splitlines()]
        sentences = map(source.cleaned, _WHOLE_SENTENCE.findall(rest)[:2])
        # A sentence that lists the topics follows from no one note, so its words and numbers are checked.
        kept = [text for text in sentences if Source(self._timeline, lines).sums_up(text)]
        return claims.heading(source.cleaned(title), given, self._timeline.language), " ".join(kept) or None

    def _notes(self, first: str, notes: Sequence[Item], words: int) -> str:
        lines: list[str] = []
        for note in notes:
            if sum(map(count_words, lines)) < words:
                lines.append(self._source.named(shorten(note.text, 40)))
        return "\n".join([first, *lines])

    def _excerpt(self, item: Item) -> list[Point]:
        """The item's sentences and those around them, of which two in three come before."""
        timeline, (first, stop) = self._timeline, item.span
        for step in (-1, 1, -1, -1, 1, -1, -1, 1, -1, -1):
            wider = Span(max(0, first + min(step, 0)), min(len(timeline), stop + max(step, 0)))
            if timeline.size(wider) <= _EXCERPT_WORDS:
                first, stop = wider
        return list(self._source.lines[first:stop])

    def _write(self, prompt: str, content: str, tokens: int, *, keep_cut: bool = False) -> str:
        """A prompt's file holds the instruction and then examples, which the server reads only once."""
        instruction, *examples = render(prompt, language=language_name(self._timeline.language)).split("\n---\n")
        turns = [("system", instruction), *zip(cycle(["user", "assistant"]), [*examples, content])]
        messages: list[Message] = [{"role": role, "content": text} for role, text in turns]
        return self._model.write(messages, tokens, keep_cut=keep_cut).strip()
