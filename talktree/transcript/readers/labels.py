"""Tell the labels that name a speaker from the words that only look like one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from talktree.transcript.types import Utterance

_LABELLED = re.compile(
    r"(?:[-–—] ?)?(?:\[(?P<bracketed>[^\[\]]{1,80})\](?P<colon> ?:)?"
    r"|(?P<plain>(?:[^:：()\n]|\([^()\n]{0,60}\)){1,80}?) ?(?::(?=\s|$|[^\W\d_]\w*[ ,.?!'’])|：))\s*"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\s[-–—|/@]\s.*")
_NUMBERED = re.compile(
    r"(?:speaker|spk|sprecher|participant|person|guest|voice|channel|s|p)[ _#-]?(?:\d+|[a-z]\b)", re.I
)
_STATUS = re.compile(
    r"(?i)(?: ?[(\[](?:guest|ext(?:ern(?:al|e|o)?)?|unverified|(?:co-?)?host|organi[sz]er|presenter|gast|invité"
    r"|invitado|convidado|nicht überprüft|non vérifié|no comprobado)\.?[)\]])+$"
)
_PHONE = re.compile(r"\+?\d[\d*() -]{8,18}")
_PARTICLES = frozenset("and & of the de del della di da dos du van von der den ter la le el al bin ibn y".split())
HEADER_FIELDS = frozenset(
    "title date time duration length location venue subject topic meeting attendees participants speakers present "
    "absent apologies guests hosts keywords source url link language recorded episode transcript transcription".split()
)
_NOT_SPEAKERS = HEADER_FIELDS | frozenset(
    "note notes nb ps warning caution tip hint example examples important reminder remember update edit correction "
    "disclaimer summary agenda action actions item items decision decisions todo conclusion result results problem "
    "solution reason error step steps part chapter section slide figure option rule lesson point number first second "
    "third finally next also again so but okay ok well yes no now look listen quote translation http https re "
    "i i'm it it's is are was this that that's here here's there we you my our your what why how one two three "
    "music applause laughter laughs inaudible crosstalk silence noise break jingle intro outro".split()
)


def split_label(line: str) -> tuple[str | None, str]:
    """What could be a label at the start of `line`, and the rest."""
    match = _LABELLED.match(line)
    if not match:
        return None, line
    label, rest = (match["bracketed"] or match["plain"]).strip(), line[match.end() :]
    if match["bracketed"] and not match["colon"] and not (_NUMBERED.fullmatch(label) or (rest and label.istitle())):
        return None, line  # A sound, such as [door slams].
    return (label, rest) if could_name(label) else (None, line)


def _name_words(label: str) -> list[str]:
    return (_ASIDE.sub("", label) or label).replace(",", " ").split()


def is_numbered(label: str) -> bool:
    """Whether `label` is one that tools give to a voice, such as "SPEAKER_01"."""
    return _NUMBERED.fullmatch(label) is not None


def could_name(label: str) -> bool:
    """Whether someone could go by `label` in a meeting, where people type their own names."""
    words = _name_words(label)
    return 0 < len(words) <= 6 and len(label) <= 80 and not re.search(r"[?!;=。，]|\w{5}\. |^[^\w\[+@'(]", label)


def looks_named(label: str) -> bool:
    """Whether `label` is written as names are, and is no heading such as "Note" or "Action Items"."""
    words = _name_words(label)
    if _PHONE.fullmatch(label):
        return True
    if _NUMBERED.match(label):
        return len(words) <= 3
    return (
        could_name(label)
        and not _is_heading(label)
        and any(character.isalpha() for character in label)
        and not words[0][0].islower()
        and all(not word[0].islower() or word in _PARTICLES for word in words)
    )


def _is_heading(label: str) -> bool:
    words = [word.lower().replace("’", "'") for word in _name_words(label)]
    return bool(words) and (words[0] in _NOT_SPEAKERS or words[-1] in HEADER_FIELDS) and words != ["i"]


def speakers_among(labels: Sequence[str | None]) -> set[str]:
    """Which labels name speakers, given what each cue or paragraph of a transcript starts with."""
    counts = Counter(label for label in labels if label)
    named = {label for label in counts if looks_named(label)}
    plausible = {label for label in counts if not _is_heading(label)}
    if sum(counts[label] for label in plausible) >= 0.7 * len(labels):
        # Nearly every line has one, so "pk910" is a speaker too. A phrase has to recur.
        return named | {label for label in plausible if counts[label] > 1 or len(_name_words(label)) <= 2}
    recurring = {label for label in named if counts[label] > 1 or _NUMBERED.match(label)}
    first = labels[0] or ""
    if len(recurring) > 1 or (first in named and (len(named) > 1 or recurring or first.istitle())):
        return named | {label for label in plausible if counts[label] > 2 and len(_name_words(label)) == 1}
    return set()


def one_label_each(utterances: Sequence[Utterance]) -> list[Utterance]:
    """Teams adds "(Guest)" or "(External)" to a name, and may change that when someone joins again."""
    forms: dict[str, set[str]] = {}
    for label in {said.speaker for said in utterances if said.speaker}:
        forms.setdefault(without_status(label), set()).add(label)
    bare = {label: name for name, labels in forms.items() if len(labels) > 1 for label in labels}
    return [replace(said, speaker=bare[said.speaker]) if said.speaker in bare else said for said in utterances]


def without_status(label: str) -> str:
    return _STATUS.sub("", label) or label


def carry_speakers(utterances: Sequence[Utterance]) -> list[Utterance]:
    """Fill in the speakers of a source that names them only when they change. An empty name ends a turn."""
    speakers = [utterance.speaker for utterance in utterances]
    repeats = sum(before == after for before, after in pairwise(speakers) if before)
    # Zoom and Teams name every cue, so there a cue with no name is a voice that they didn't know.
    carries = repeats <= speakers.count(None)
    carried, current = [], None
    for utterance in utterances:
        if utterance.speaker is not None or not carries:
            current = utterance.speaker or None
        carried.append(utterance if utterance.speaker == current else replace(utterance, speaker=current))
    return carried
