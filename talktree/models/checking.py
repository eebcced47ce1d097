"""Check a chat model's claims against the lines that they cite.

Code checks numbers, names and who is speaking. In English, the reader checks the rest.
"""

import calendar
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import partial_ratio, partial_ratio_alignment

from talktree.language.conversation import AGREEING, YOU
from talktree.language.numbers import Number, numbers_in, readings, with_digits
from talktree.models.answering import load_reader
from talktree.transcript.terms import TOKEN, detect_language, frequencies, terms
from talktree.transcript.words import CJK, count_words

Line = tuple[str | None, str]
"""A speaker and what they said."""

_SHARED = 0.4
"""Where there is no reader for the language, a claim must have this share of its terms in the lines."""
_DOUBTED = -0.8
"""The reader's log odds below which a claim is marked. It leans towards no, and a true claim shouldn't be marked."""
_STRICT_SHARED, _STRICT_ODDS = 0.8, 2.2
"""The same bars for a strict check. Most of a small model's distortions get a mild yes from the reader."""
_PREMISE_WORDS = 160
"""The reader is shown only the lines that are most like the claim."""
_MISHEARD, _MISHEARD_COINAGE = 84, 60
"""How like the lines a name must be spelled, of 100. Speech-to-text does worst on coinages such as "PlatyPS"."""
_ROUNDING = 0.05
_NAME = re.compile(r"(?<=[a-zà-ÿ,] )[A-ZÀ-Þ][^\W\d_]+")
_LABEL = re.compile(r"([A-Z][^\W\d_]*)[ -]?$")
_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_CLOCK = re.compile(r"(?<![\d:])\d\d?:\d\d(?![\d:])")
_MARKUP = re.compile(r"^[\s>#+-]+|^\d+[.)] |[*`]+|\[\d+(?:, ?\d+)*\]|\b\d+:\d\d:\d\d\b|[(\[]\d+:\d\d[)\]]")


class Claim(NamedTuple):
    text: str
    lines: Sequence[Line]
    language: str
    """That of the lines. The claim may be in another."""
    speakers: Collection[str] = ()
    """Everyone who speaks in the recording, so that one can't be given another's words."""
    background: str = ""
    """What else the writer was shown. A name or a recording's date may come from there, and an amount may not."""
    heading: str = ""
    """The recording's title and date, whose names and numbers count as said."""
    partly: bool = False
    """Whether it mixes what was said with the writer's own opinion or inference, so that only code checks it."""
    strict: bool = False
    """Whether to refuse it on any doubt, because its writer often errs and the speaker's words can take its place."""


def supported(
    claim: str,
    lines: Sequence[Line],
    language: str,
    speakers: Collection[str] = (),
    background: str = "",
    heading: str = "",
    partly: bool = False,
    strict: bool = False,
) -> bool:
    """Whether `lines` bear out `claim`."""
    return check([Claim(claim, lines, language, speakers, background, heading, partly, strict)])[0]


def check(claims: Sequence[Claim]) -> list[bool]:
    """`supported`, for many claims at once."""
    claims = [claim._replace(text=_plain(claim)) for claim in claims]
    verdicts = [_by_code(claim) for claim in claims]
    cases = [_for_reader(claim) for claim, verdict in zip(claims, verdicts, strict=True) if verdict is None]
    odds = iter(load_reader().affirms(cases) if cases else ())
    return [
        next(odds) > _bar(claim) if verdict is None else verdict
        for claim, verdict in zip(claims, verdicts, strict=True)
    ]


def _bar(claim: Claim) -> float:
    """A strict check needs the reader to be sure of a claim that has any content word of its own."""
    return _STRICT_ODDS if claim.strict and _shared(claim.text, _written(claim.lines), "en") < 1 else _DOUBTED


def _plain(claim: Claim) -> str:
    """Without Markdown, citation marks, timestamps and the recordings' dates. A table row becomes a list."""
    shown = f"{claim.heading} {claim.background}"
    text = _DATE.sub(lambda date: "" if date[0] in shown else date[0], claim.text)
    text = _CLOCK.sub(lambda time: "" if time[0] in shown else time[0].removesuffix(":00"), text)
    return " ".join(_MARKUP.sub("", text).strip("| ").replace(" |", ";").split())


def _written(lines: Sequence[Line]) -> str:
    return " ".join(f"{speaker}: {text}" if speaker else text for speaker, text in lines)


def _by_code(claim: Claim) -> bool | None:
    """None leaves it to the reader."""
    language, source = _language_of(claim), _written(claim.lines)
    if not claim.lines or not _has_numbers(claim, language, source) or _misattributed(claim):
        return False
    if claim.strict and (language != claim.language or _unclear_subject(claim)):
        return False
    if language != claim.language:
        return True
    if language != "de" and _invents_name(claim, source):
        return False
    if claim.partly and not claim.strict:
        return True
    least = _STRICT_SHARED if claim.strict else _SHARED
    return None if language == "en" else _shared(claim.text, source, language) >= least


def _language_of(claim: Claim) -> str:
    """The detector errs on short texts, so another language must also know more of the claim's words."""
    other, tokens = detect_language([claim.text]), TOKEN.findall(claim.text.lower())
    if other in ("zh", "ja"):
        return other if re.search(f"[{CJK}]", claim.text) and claim.language not in ("zh", "ja") else claim.language
    own, foreign = (sum(token in frequencies(each) for token in tokens) for each in (claim.language, other))
    return other if foreign > own or (claim.language in ("zh", "ja") and claim.text.isascii()) else claim.language


def _has_numbers(claim: Claim, language: str, source: str) -> bool:
    said, text = readings(source, claim.language) | readings(claim.heading), claim.text
    # Speakers leave out the scale of "190 million", and speech-to-text the point of "7.2".
    bare = {number.value for number in numbers_in(source, claim.language)}
    return all(
        any(_rounds_to(value, number.value) for value in said)
        or _short_forms(text[number.start : number.end], language) & bare
        or _is_known_name(text, number, source, claim)
        for number in numbers_in(text, language)
        # Words such as "one" and "first" are too often no numbers to count.
        if text[number.start].isdigit() or not (number.ordinal or number.value == 1)
    )


def _short_forms(written: str, language: str) -> set[float]:
    if re.fullmatch(r"\d\.\d\d?", written):
        return {float(written.replace(".", ""))}
    digits = re.match(r"\d[\d.,]*", written)
    return {number.value for number in numbers_in(digits[0], language)} if digits else set()


def _rounds_to(said: float, claimed: float) -> bool:
    """As 196.4 does to 196, and to 200. A year is never rounded."""
    digits = len(f"{claimed:f}".replace(".", "").strip("0"))
    close = abs(said - claimed) <= _ROUNDING * claimed and not 1900 <= claimed <= 2100
    return said == claimed or (close and float(f"{said:.{digits}g}") == claimed)


def _is_known_name(text: str, number: Number, source: str, claim: Claim) -> bool:
    """Whether a number is part of a name or date from elsewhere, such as "Q3", for which the lines have no other."""
    label = _LABEL.search(text, 0, number.start)
    if any(number.value in set(map(int, date)) for date in _DATE.findall(claim.background)) and (
        label or number.value > 1900
    ):
        return True
    if not label or re.search(rf"(?i)\b{label[1]}[ -]?\d", source):
        return False
    name = rf"(?i)\b{label[1]}[ -]?{re.escape(text[number.start : number.end])}\b"
    return bool(re.search(name, f"{' '.join(claim.speakers)} {claim.background}"))


def _misattributed(claim: Claim) -> bool:
    """Whether it names a speaker who has no part in the lines, or gives one speaker another's words."""
    spoken = " ".join(text for _, text in claim.lines)
    named = {
        speaker: name
        for speaker in claim.speakers
        if (name := _name_in(claim.text, speaker, claim.speakers)) and not _name_in(spoken, speaker, (), re.IGNORECASE)
    }
    voices = {speaker for speaker, _ in claim.lines}
    if set(named.values()) - {name for speaker, name in named.items() if speaker in voices}:
        return True
    if not named or AGREEING.intersection(terms(claim.text, "en")):
        return False
    # What was put to someone is theirs too: "Can you order it?" "Yes."
    put = [
        text
        for (_, text), (to, _) in pairwise(claim.lines)
        if to in named and YOU.intersection(TOKEN.findall(text.lower()))
    ]
    theirs = " ".join([*put, *(text for speaker, text in claim.lines if speaker in named)])
    others = " ".join(text for speaker, text in claim.lines if speaker not in named)
    rest = re.sub("|".join(map(re.escape, named.values())), "", claim.text)
    return _shared(rest, others, claim.language) > max(2 * _shared(rest, theirs, claim.language), 0.2)


def _unclear_subject(claim: Claim) -> bool:
    """Whether the words after a speaker's name come from a line that may be about someone else.

    A line is about those whom it names, or else about its speaker. The reader overlooks a swap of two names.
    """
    everyone = claim.speakers
    named = {name: speaker for speaker in everyone if (name := _name_in(claim.text, speaker, everyone))}
    if not named:
        return False
    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    _, *parts = re.split(rf"(?<!\w)({names})(?!\w)", claim.text)
    for name, clause in zip(parts[::2], parts[1::2], strict=True):
        shares = [_shared(clause, text, claim.language) for _, text in claim.lines]
        closest = (line for line, share in zip(claim.lines, shares, strict=True) if share == max(shares))
        subjects = ([each for each in everyone if _name_in(text, each, everyone)] or [by or ""] for by, text in closest)
        if max(shares) and not any(named[name] in each for each in subjects):
            return True
    return False


def _name_in(text: str, speaker: str, everyone: Collection[str], flags: int = 0) -> str | None:
    """The speaker's name as `text` has it: whole, or a word of it that is nobody else's."""
    others = {word for other in everyone if other != speaker for word in other.split()}
    words = [word for word in speaker.split() if len(word) > 2 and word not in others and word != "Speaker"]
    found = (re.search(rf"(?<![\w@]){re.escape(name)}(?!\w)", text, flags) for name in [speaker, *words])
    return next((match[0] for match in found if match), None)


def _invents_name(claim: Claim, source: str) -> bool:
    """Whether a capitalised word within a sentence is never said. Spacing doesn't count: "level DB" is "LevelDB"."""
    months = (calendar.month_name[int(month) % 13] for _, month, _ in _DATE.findall(claim.heading))
    elsewhere = " ".join([*claim.speakers, *months, claim.heading, claim.background])
    cited, known = (re.sub(r"[\W_]", "", text).casefold() for text in (source, elsewhere))
    return any(
        name.casefold().removesuffix("s") not in cited + known
        and partial_ratio(name.casefold(), cited) < (_MISHEARD if name.istitle() else _MISHEARD_COINAGE)
        for name in _NAME.findall(claim.text)
        if not name.isupper()  # A writer may abbreviate: "GB", "PR".
    )


def _shared(text: str, source: str, language: str) -> float:
    claimed = set(terms(with_digits(text, language), language))
    return len(claimed.intersection(terms(with_digits(source, language), language))) / max(len(claimed), 1)


def _as_spoken(claim: Claim) -> str:
    """The claim with numbers and names as the lines have them, or the reader would doubt what code has passed."""
    text, source = claim.text, _written(claim.lines)
    said, bare = readings(source), {number.value: source[number.start : number.end] for number in numbers_in(source)}
    for start, end, value, _ in reversed(numbers_in(text)):
        if value in said:
            continue
        if short := _short_forms(text[start:end], "en") & bare.keys():
            text = text[:start] + bare[short.pop()] + text[end:]
        elif value in readings(claim.heading):  # "on July 16", "in call 241"
            text = re.sub(r"(?i)(?:\b(?:on|in|at) )?[^\W\d]+ $", "", text[:start]) + text[end:]
    for name in _NAME.findall(text):
        heard = partial_ratio_alignment(name.lower(), source.lower(), score_cutoff=_MISHEARD_COINAGE)
        if heard and not name.istitle() and not name.isupper():
            text = text.replace(name, source[heard.dest_start : heard.dest_end].strip())
    return re.sub(r"^\W+|\(\W*\)", "", text)


def _for_reader(claim: Claim) -> tuple[str, str]:
    """A question and a passage, with numbers in one spelling. A placeholder becomes a label that it can read."""
    lines = claim.lines
    order = np.argsort([-_shared(claim.text, text, "en") for _, text in lines], kind="stable")
    fitting = np.searchsorted(np.cumsum([count_words(lines[at][1]) for at in order]), _PREMISE_WORDS, "right")
    premise = _written([lines[at] for at in sorted(order[: max(int(fitting), 1)])])
    text, premise = (re.sub(r"@S(?=\d)", "Speaker ", with_digits(each)) for each in (_as_spoken(claim), premise))
    return f"Is it true that {text}", premise
