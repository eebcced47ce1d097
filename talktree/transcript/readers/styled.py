"""Subtitles with styles: ASS and SSA, TTML, and other XML."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from talktree.errors import InputError
from talktree.transcript.readers.captions import Cue, utterances_of
from talktree.transcript.readers.nested import find_utterances
from talktree.transcript.readers.tidy import spaced
from talktree.transcript.readers.times import seconds
from talktree.transcript.types import Transcript

_COUNTED = re.compile(r"(\d+(?:\.\d+)?)([ft])")


def read_ass(text: str) -> Transcript:
    import pysubs2

    kind = "ssa" if re.search(r"(?im)^Dialogue: *Marked", text) else "ass"
    try:  # The styles are left out, as pysubs2 warns of each flaw in them.
        events = pysubs2.SSAFile.from_string(re.sub(r"(?m)^Style:.*", "", text), kind).events
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError("Its subtitle lines are damaged. Export it again.") from error
    # A line that is drawn in several layers is there once for each.
    spoken = {(e.start, e.end, e.plaintext, e.name.strip()): e.text for e in events if e.is_text}
    cues = [Cue(a / 1000, b / 1000, _ass_lines(styled), name or None) for (a, b, _, name), styled in spoken.items()]
    return Transcript(tuple(utterances_of(sorted(cues, key=lambda cue: cue.start or 0))))


def _ass_lines(styled: str) -> list[str]:
    """Each style is left as an empty one, since their places tell karaoke from a line that is said twice."""
    return re.split(r"\\[Nn]", re.sub(r"\{[^{}]*\}", r"{\\}", styled).replace("\\h", " "))


def read_xml(text: str) -> Transcript:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root: Element = ElementTree.fromstring(text)
        for element in root.iter():  # Each generation of TTML has its own namespaces.
            element.tag = _local(element.tag)
            element.attrib = {_local(name): value for name, value in element.attrib.items()}
        cues = list(_Ttml(root).cues(root) if root.tag == "tt" else _youtube(root))
        utterances = utterances_of(cues) if cues else find_utterances(_nested(root))
    except DefusedXmlException as error:
        raise InputError("It declares XML entities, which could expand past any limit. Export it again.") from error
    except (ParseError, RecursionError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"Its XML is damaged ({error}). Export it again.") from error
    if not utterances:
        raise InputError("It is XML, but no transcript. Export it as WebVTT, SRT or text.")
    return Transcript(tuple(utterances), title=root.findtext("head//title", "").strip() or None)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _nested(element: Element) -> dict[str, Any]:
    """An element as JSON would hold it."""
    record: dict[str, Any] = dict(element.attrib)
    counts = Counter(child.tag for child in element)
    for child in element:
        if counts[child.tag] == 1 and not len(child) and not child.attrib:
            record[child.tag] = _text(child)
        elif isinstance(group := record.setdefault(child.tag, []), list):
            group.append(_nested(child))
    if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
        record["text"] = _text(element)
    return record


def _text(element: Element) -> str:
    """An element's text, in which only `<br/>` breaks a line."""
    parts = [re.sub(r"\s+", " ", element.text or "")]
    for child in element:
        inner = "\n" if child.tag == "br" else "" if child.tag == "metadata" else _text(child)
        parts += [inner, re.sub(r"\s+", " ", child.tail or "")]
    if len(element) < 2 or not all("begin" in child.attrib for child in element):
        return "".join(parts)
    return spaced([f"{part} " if part.endswith((".", "?", "!")) and " " in part else part for part in parts if part])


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
            within = 0 if self._is_absolute(element, start, end) else start or origin
            for child in element.iterfind("body" if element.tag == "tt" else "*"):
                yield from self.cues(child, within, {"agent": agent})
            return
        if start is None:  # The times are on its spans, or else on its parent.
            spans = [time for span in element.iter("span") for time in self._span(span, origin) if time is not None]
            start, end = min(spans, default=origin or None), max(spans, default=end)
        yield Cue(start, end, _text(element).split("\n"), self.names.get(agent) or agent or None)

    def _is_absolute(self, parent: Element, start: float | None, end: float | None) -> bool:
        """Times should count from their parent's start, but some tools count them all from the recording's."""
        times = [time for child in parent for time in self._span(child, 0) if time is not None]
        if not start or not times or min(times) < start:
            return False
        return min(times) == start if end is None else start + max(times) > end

    def _span(self, element: Element, origin: float) -> tuple[float | None, float | None]:
        begin, end, length = (self._seconds(element.get(name, "")) for name in ("begin", "end", "dur"))
        if end is None and length is not None:
            end = (begin or 0) + length
        return None if begin is None else round(origin + begin, 3), None if end is None else round(origin + end, 3)

    def _seconds(self, value: str) -> float | None:
        counted = _COUNTED.fullmatch(value)
        return float(counted[1]) / self.rates[counted[2]] if counted else seconds(value, self.rates["f"])
