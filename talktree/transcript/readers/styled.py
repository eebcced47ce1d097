"""Subtitles with styles: ASS and SSA, TTML, and YouTube's XML."""

import html
import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, ParseError

from talktree.errors import InputError
from talktree.transcript.readers.captions import Cue, utterances_of
from talktree.transcript.readers.times import seconds
from talktree.transcript.types import Transcript

_PODCAST_PART = re.compile(r"<(cite|time|p)>((?:[^<]|<(?!/?(?:cite|time|p)>))*+)</\1>")
_COUNTED = re.compile(r"(\d+(?:\.\d+)?)([ft])")


def read_ass(text: str) -> Transcript:
    import pysubs2

    kind = "ssa" if re.search(r"(?im)^Dialogue: *Marked", text) else "ass"
    try:  # The styles are left out, as pysubs2 warns of each flaw in them.
        events = pysubs2.SSAFile.from_string(re.sub(r"(?m)^Style:.*", "", text), kind).events
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError("Its subtitle lines are damaged. Export it again.") from error
    # A line that is drawn in several layers is there once for each.
    spoken = dict.fromkeys((e.start, e.end, e.plaintext, e.name.strip()) for e in events if e.is_text)
    cues = [Cue(start / 1000, end / 1000, said.split("\n"), name or None) for start, end, said, name in spoken]
    return Transcript(tuple(utterances_of(sorted(cues, key=lambda cue: cue.start or 0))))


def read_podcast_html(text: str) -> str | None:
    """Podcasting 2.0's HTML, as lines of a document."""
    if "<time>" not in text or "<p>" not in text:
        return None
    lines, opening = [], {}
    for tag, inner in _PODCAST_PART.findall(text):
        opening[tag] = " ".join(html.unescape(re.sub(r"<[^<>]*>", "", inner)).split())
        if tag == "p" and "time" in opening:
            name = opening.get("cite", "").removesuffix(":")
            lines.append(f"[{opening['time']}] {name and f'{name}: '}{opening['p']}")
            opening = {}
        elif tag == "p" and lines:
            lines.append(opening["p"])
    return "\n".join(lines) or None


def read_xml(text: str) -> Transcript:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root: Element = ElementTree.fromstring(text)
        for element in root.iter():  # Each generation of TTML has its own namespaces.
            element.tag = _local(element.tag)
            element.attrib = {_local(name): value for name, value in element.attrib.items()}
        cues = list(_Ttml(root).cues(root) if root.tag == "tt" else _youtube(root))
    except DefusedXmlException as error:
        raise InputError("It declares XML entities, which could expand past any limit. Export it again.") from error
    except (ParseError, RecursionError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"Its XML is damaged ({error}). Export it again.") from error
    if not cues:
        raise InputError("It is XML or HTML, but no transcript. Give TTML or YouTube captions, or paste the text.")
    return Transcript(tuple(utterances_of(cues)), title=root.findtext("head//title", "").strip() or None)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _text(element: Element) -> str:
    """An element's text, in which only `<br/>` breaks a line."""
    parts = [re.sub(r"\s+", " ", element.text or "")]
    for child in element:
        inner = "\n" if child.tag == "br" else "" if child.tag == "metadata" else _text(child)
        parts += [inner, re.sub(r"\s+", " ", child.tail or "")]
    return "".join(parts)


def _youtube(root: Element) -> Iterator[Cue]:
    kinds = {"transcript": ("text", "start", "dur", 1), "timedtext": ("p", "t", "d", 1000)}
    if root.tag in kinds:
        tag, begins, lasts, unit = kinds[root.tag]
        for element in root.iter(tag):
            if (start := seconds(element.get(begins))) is not None:
                end = start + (seconds(element.get(lasts)) or 0)
                yield Cue(start / unit, round(end / unit, 3), _text(element).split("\n"))


class _Ttml:
    """pysubs2 reads neither frames nor ticks, the older namespaces or speakers."""

    def __init__(self, root: Element) -> None:
        times, over = re.split(r"[ :]+", root.get("frameRateMultiplier", "1 1").strip())
        frames = float(root.get("frameRate", 30)) * float(times) / float(over)
        self.rates = {"f": frames, "t": float(root.get("tickRate", frames if root.get("frameRate") else 1))}
        self.names = {agent.get("id"): agent.findtext("name", "").strip() for agent in root.iter("agent")}

    def cues(self, element: Element, origin: float = 0, inherited: Mapping[str, str] = {}) -> Iterator[Cue]:
        start, end = self._span(element, origin)
        agent = element.get("agent") or inherited.get("agent", "")
        if element.tag != "p":
            for child in element.iterfind("body" if element.tag == "tt" else "*"):
                yield from self.cues(child, start or origin, {"agent": agent})
            return
        if start is None:  # The times are on its spans, or else on its parent.
            spans = [time for span in element.iter("span") for time in self._span(span, origin) if time is not None]
            start, end = min(spans, default=origin or None), max(spans, default=end)
        yield Cue(start, end, _text(element).split("\n"), self.names.get(agent) or agent or None)

    def _span(self, element: Element, origin: float) -> tuple[float | None, float | None]:
        begin, end, length = (self._seconds(element.get(name, "")) for name in ("begin", "end", "dur"))
        if end is None and length is not None:
            end = (begin or 0) + length
        return None if begin is None else round(origin + begin, 3), None if end is None else round(origin + end, 3)

    def _seconds(self, value: str) -> float | None:
        counted = _COUNTED.fullmatch(value)
        return float(counted[1]) / self.rates[counted[2]] if counted else seconds(value, self.rates["f"])
