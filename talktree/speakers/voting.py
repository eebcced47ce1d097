"""The voter that needs no model. It reads the cues around each name in the turns that an excerpt shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talktree.speakers.cues import ADDRESSING, OWN, Use, uses_in
from talktree.speakers.spelling import name_words, sound
from talktree.speakers.spotting import Spotter
from talktree.speakers.transitions import Excerpt, Kind, Side, Turn
from talktree.transcript.types import Sentence

WINDOW = 6
"""How many sentences from a change of speaker count as near it."""


class Said(NamedTuple):
    """A name in a turn, with how many sentences come before and after its own."""

    use: Use
    line: int
    before: int
    after: int


class Vote(NamedTuple):
    kind: Kind
    label: str
    use: Use
    lines: tuple[int, ...]
    traits: tuple[str, ...]
    """The signs from which the vote's reliability is reckoned."""
    boost: float = 0.0
    """What a chat model's opinion adds to the log-odds."""

    def signs(self) -> dict[str, float]:
        """Its traits, and what the tagger makes of its name."""
        signs, tag = dict.fromkeys(self.traits, 1.0), self.use.spot.tag
        if tag and self.traits:
            signs["tagged as a person"] = bounded(tag.person)
            if self.kind != "self":
                signs |= {f"{self.kind}: tagged next": bounded(tag.next)}
                signs |= {f"{self.kind}: tagged previous": bounded(tag.previous)}
        return signs


def bounded(score: float) -> float:
    """The tagger's log-odds, kept from outweighing all else."""
    return max(-4.0, min(score, 4.0)) / 2


class Reader:
    """The names in each turn, found once and from that turn's words alone."""

    def __init__(self, sentences: Sequence[Sentence], spotter: Spotter) -> None:
        self.sentences, self.spotter = sentences, spotter
        self._read: dict[int, list[Said]] = {}

    def names(self, turn: Turn) -> list[Said]:
        if turn.lines[0] not in self._read:
            self._read[turn.lines[0]] = [
                Said(use, line, at, len(turn.lines) - at - 1)
                for at, line in enumerate(turn.lines)
                for use in uses_in(self.sentences[line].text, self.spotter)
            ]
        return self._read[turn.lines[0]]


def votes_of(excerpt: Excerpt, reader: Reader) -> Iterator[Vote]:
    if excerpt.kind == "together":
        return _together(excerpt, reader)
    if excerpt.kind == "self":
        return _own(excerpt, reader)
    return _announced(excerpt, reader) if "announced" in excerpt.traits else _across(excerpt, reader)


def distance(said: Said, side: Side) -> int:
    """How many sentences lie between a name and the masked turn."""
    return said.after if side.leads else said.before


def _own(excerpt: Excerpt, reader: Reader) -> Iterator[Vote]:
    for side in excerpt.sides:
        for said in reader.names(side.turn):
            cue = said.use.cue
            if cue in OWN and (cue != "signature" or said.before < 2):
                traits = [cue, *excerpt.traits, *["opening"] * (said.before < 3), *["listed"] * _listed(said)]
                yield vote_for(excerpt, said, traits)


def _across(excerpt: Excerpt, reader: Reader) -> Iterator[Vote]:
    """Votes on who speaks next, or who just spoke."""
    for side in excerpt.sides:
        names = [said for said in reader.names(side.turn) if said.use.cue not in ("own_name", "i_am")]
        nearest = None
        for said in reversed(names) if side.leads else names:
            cue, away = said.use.cue, distance(said, side)
            pointed = cue in ADDRESSING or cue == "introduction"
            if away >= (3 * WINDOW if pointed and side.leads else WINDOW):
                continue
            traits = [cue, f"{min(away, 3) if away < WINDOW else 'many'} away", *excerpt.traits]
            if nearest not in (None, _key(said)) and not _listed(said):
                traits.append("another is nearer")
            if (said.before if side.leads else said.after) == 0 and cue in (
                "thanks",
                "greeting",
                "address",
                "handover",
            ):
                traits.append(f"{cue} at the far end" if away else f"{cue} is all")
            if pointed and nearest is None:
                nearest = _key(said)
            yield vote_for(excerpt, said, [*traits, *["listed"] * _listed(said)])


def _announced(excerpt: Excerpt, reader: Reader) -> Iterator[Vote]:
    for side in excerpt.sides:
        for said in reader.names(side.turn):
            if said.use.cue in ("introduction", "handover", "request"):
                yield vote_for(excerpt, said, [*excerpt.traits, f"announced by {said.use.cue}"])


def _together(excerpt: Excerpt, reader: Reader) -> Iterator[Vote]:
    """Votes for the names that others keep using around one speaker's turns."""
    heard: dict[str, dict[int, Said]] = {}
    near: dict[str, set[bool]] = {}
    for side in excerpt.sides:
        for said in reader.names(side.turn):
            if said.use.cue in ADDRESSING or said.use.cue in ("introduction", "credit"):
                heard.setdefault(_key(said), {}).setdefault(side.turn.lines[0], said)
                if distance(said, side) < 3:
                    near.setdefault(_key(said), set()).add(side.leads)
    most = sorted(map(len, heard.values()), reverse=True)
    for key, turns in heard.items():
        if len(turns) > 1:
            traits = [f"in {min(len(turns), 4)} turns", f"near on {len(near.get(key, ()))} sides"]
            traits += ["commonest"] * (len(turns) > max(most[1:2], default=0))
            traits += ["in most turns"] * (len(turns) >= len(excerpt.masked))
            said = next(iter(turns.values()))
            yield vote_for(excerpt, said, traits)._replace(lines=tuple(each.line for each in turns.values()))


def _key(said: Said) -> str:
    return sound(name_words(said.use.spot.name)[0])


def _listed(said: Said) -> bool:
    return "listed" in said.use.traits


def vote_for(excerpt: Excerpt, said: Said, traits: list[str]) -> Vote:
    own = (f"{excerpt.kind}: {trait}" for trait in traits)
    # What marks "this is Ana" as a self-introduction speaks against Ana being anyone else.
    shared = (f"{excerpt.kind}: {t}" if t.startswith("own ") and excerpt.kind != "self" else t for t in said.use.traits)
    return Vote(excerpt.kind, excerpt.label, said.use, (said.line,), (excerpt.kind, *own, *shared))
