"""Read how a sentence uses a name: is its bearer the speaker, spoken to, or only spoken of?"""

import re
from itertools import pairwise
from typing import Literal, NamedTuple, cast

from talktree.speakers.labels import fold
from talktree.speakers.phrases import OPENERS, phrases_of
from talktree.speakers.spotting import Spot, Spotter

Cue = Literal[
    "own_name", "i_am", "this_is", "signature", "handover", "introduction", "thanks", "greeting", "request", "address",
    "alone", "credit", "about", "plain",
]  # fmt: skip
OWN: frozenset[Cue] = frozenset({"own_name", "i_am", "this_is", "signature"})
ADDRESSING: frozenset[Cue] = frozenset({"handover", "thanks", "greeting", "request", "address", "alone"})

_REACH = 60
_NOISE = re.compile(r"\b(?:u+[hm]+|erm?|ah+m?|eh|euh)\b|[^\w\s'-]|(?<!\w)-+|-+(?!\w)")
_BREAK = tuple(",;:.!?…—–-，。！？、：¿¡")
_JOINS = re.compile(r",? (?:and|or|und|oder|y|et|ou|e|en) |[和、跟]|(, )", re.IGNORECASE)
_FIRM = re.compile(r",? (?:with|from|of|at) (?:the )?[A-Z][\w&-]*(?: (?:of |& )?[A-Z][\w&-]*)*")
_DETERMINER = re.compile(r"\b(?:the|an?|our|your|their|its|ein\w*|das|dem|des|[dz]u[mr]|im|un[ae]?|les?|los|las)$")
_VERSUS = re.compile(r"\b(?:vs?|versus) \||\| (?:vs?|versus)\b")
_THIRD_PERSON = re.compile(r"(?i)\b(?:he|she|who|his|her|our|my (?!name))\b")
_GREETS = re.compile(r"\b(?:hi|hey|hello|morning|afternoon|evening|yes|yeah|sure|hallo|hola|bonjour|allo|salut)\b")
_ABSENT = re.compile(
    r"(?i)\b(?:(?:isn't|is not|aren't|are not|not) (?:here|with us|able)|(?:can't|cannot|couldn't|could not|unable to)"
    r" (?:be here|be with|make it|join|attend)|(?:on|out on) (?:leave|vacation|holiday)|(?:out|off) (?:sick|today)"
    r"|apologies from|(?:last|next) (?:week|time|month|episode)|yesterday|tomorrow)\b"
)


class Use(NamedTuple):
    """A name as one sentence uses it. `traits` are further signs of how far the cue can be trusted."""

    spot: Spot
    cue: Cue
    traits: tuple[str, ...]


class _Setting(NamedTuple):
    """What surrounds a name, or a list of names."""

    before: str
    after: str
    lead: str | None
    tail: str | None
    opens: bool
    """Nothing but a pause or a word such as "so" comes before."""
    closes: bool


def uses_in(text: str, spotter: Spotter) -> list[Use]:
    found = []
    spots = spotter.spots(text)
    firms = {spot: firm.end() for spot in spots if " " in spot.name and (firm := _FIRM.match(text, spot.end))}
    spots = [spot for spot in spots if not any(owner.end <= spot.start < end for owner, end in firms.items())]
    for group in _lists(text, spots):
        setting = _setting(text, group[0].start, group[-1].end, spotter.language)
        if group[-1] in firms:  # "Ana Ruiz with Morgan Stanley, go ahead."
            beyond = _setting(text, group[0].start, firms[group[-1]], spotter.language)
            setting = beyond if beyond.tail == "handover" else setting
        cue = _cue(text, group, setting)
        for spot in group:
            if _can_be_name(spot, cue, setting):
                found.append(Use(spot, cue, _traits(text, spot, cue, setting) + ("listed",) * (len(group) > 1)))
    return found


def _lists(text: str, spots: list[Spot]) -> list[list[Spot]]:
    """Names that share their cue, as in "welcome, Ana, Tom and Mei". A comma alone doesn't make a list of two."""
    groups: list[list[Spot]] = []
    joins = [_JOINS.fullmatch(text, one.end, other.start) for one, other in pairwise(spots)]
    for at, spot in enumerate(spots):
        join = joins[at - 1] if at else None
        alike = join and all(each.look in ("given", "either", "rare") for each in (spot, spots[at - 1]))
        if join and alike and (not join[1] or len(groups[-1]) > 1 or any(joins[at : at + 1])):
            groups[-1].append(spot)
        else:
            groups.append([spot])
    return groups


def _plain(text: str) -> str:
    return " ".join(_NOISE.sub(" ", fold(text)).split())


def _setting(text: str, start: int, end: int, language: str) -> _Setting:
    left, right = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    before, after = _plain(left), _plain(right)
    phrases = phrases_of(language)
    lead, tail = phrases.before.search(before), phrases.after.match(after)
    opens = left.rstrip().endswith(_BREAK) or OPENERS.issuperset(before.split())
    closes = not after or right.lstrip().startswith(_BREAK)
    return _Setting(before, after, lead and lead.lastgroup, tail and tail.lastgroup, opens, closes)


def _cue(text: str, group: list[Spot], setting: _Setting) -> Cue:
    _, after, lead, tail, opens, closes = setting
    first = group[0]
    if text.count('"', 0, first.start) % 2 or text.count("“", 0, first.start) > text.count("”", 0, first.start):
        return "about"
    if after.startswith("'s"):
        return "credit" if tail == "credit" else "about"
    if lead in OWN and (lead == "own_name" or not (opens and first.cased)):
        return lead
    if tail == "own_name":
        return "own_name"
    if tail == "here" and (opens or lead == "greeting") and not closes and not text.endswith("?"):
        return "this_is"
    spoken_of = tail in ("about", "credit") and not closes
    if lead in ("handover", "introduction", "thanks", "greeting") and not (spoken_of and lead != "introduction"):
        return cast(Cue, lead)
    if tail in ("handover", "introduction") or (tail == "thanks" and (opens or not first.cased)):
        return cast(Cue, tail)
    if lead == "credit" or (tail == "credit" and not closes):
        return "credit"
    if spoken_of:
        return "about"
    return _bare_cue(text, first, setting)


def _bare_cue(text: str, spot: Spot, setting: _Setting) -> Cue:
    """The cue of a name that no set phrase goes with."""
    before, after, _, tail, opens, closes = setting
    starts = OPENERS.issuperset(before.split())
    if starts and not after:
        return "alone"
    if starts and " " in spot.name and tail != "request" and (tail == "affiliation" or len(after.split()) < 5):
        return "signature"
    if tail == "request" and (opens or not spot.cased):
        return "request"
    if closes and (opens or not spot.cased):
        return "request" if text.endswith("?") else "address"
    return "plain"


def _can_be_name(spot: Spot, cue: Cue, setting: _Setting) -> bool:
    """A word that is most often something else needs a cue to be taken for a name."""
    if _VERSUS.search(f"{setting.before[-7:]} | {setting.after[:7]}"):  # A court case or a match.
        return False
    if spot.title or cue == "own_name":
        return True
    if setting.lead is None and _DETERMINER.search(setting.before) and not setting.opens:
        return False
    if spot.look == "word":
        return cue in ("i_am", "handover", "thanks", "introduction") and " " in spot.name
    if spot.look == "either" and not (spot.cased and spot.start):
        return cue not in ("plain", "about") and (setting.lead is not None or setting.closes or setting.opens)
    return spot.look == "given" or spot.cased or cue not in ("plain", "about", "address", "alone")


def _traits(text: str, spot: Spot, cue: Cue, setting: _Setting) -> tuple[str, ...]:
    signs = {
        f"look:{spot.look}" + ("" if spot.cased else " uncased"): True,
        "full name": " " in spot.name or bool(spot.title),
        "two cues": setting.lead is not None and setting.tail in ("handover", "request", "introduction"),
        "absent": cue not in OWN and bool(_ABSENT.search(text)),
    }
    if cue in OWN:
        signs |= {
            "own greets": bool(_GREETS.search(setting.before)),
            "own ends": setting.closes or setting.tail in ("affiliation", "here", "own_name"),
            "own asks": text.endswith("?") and cue != "own_name" and "?" in text[spot.end : spot.end + 2],
            "own of another": cue != "own_name" and bool(_THIRD_PERSON.search(text, spot.end, spot.end + 16)),
        }
    return tuple(sign for sign, present in signs.items() if present)
