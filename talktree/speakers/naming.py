"""Name a recording's speakers by masked-transition voting."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from talktree.errors import ModelError
from talktree.speakers.cues import Use
from talktree.speakers.decision import Naming, decide, fitted_weights
from talktree.speakers.labels import is_name
from talktree.speakers.model_voting import cost, model_votes
from talktree.speakers.proposals import Proposal, proposed_votes
from talktree.speakers.spelling import name_words
from talktree.speakers.spotting import Spotter
from talktree.speakers.tagger import Tagger
from talktree.speakers.tally import Room
from talktree.speakers.transitions import Excerpt, excerpts_of, turns_of
from talktree.speakers.voting import Reader, Vote, votes_of
from talktree.transcript.types import Sentence

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel

__all__ = ["Naming", "Poll", "estimate", "name_speakers", "poll_of"]


class Poll(NamedTuple):
    """A recording made ready for voting."""

    excerpts: list[Excerpt]
    reader: Reader
    room: Room

    def votes(self) -> list[Vote]:
        return [vote for excerpt in self.excerpts for vote in votes_of(excerpt, self.reader)]


def name_speakers(
    sentences: Sequence[Sentence],
    language: str,
    *,
    model: "ChatModel | None" = None,
    attendees: Sequence[str] = (),
    known: Sequence[str] = (),
    proposed: Sequence[Proposal] = (),
) -> dict[str, Naming]:
    """A verdict for each label that is not a name already.

    `attendees` are people who are said to be there, and `known` are names confirmed in other recordings. Both help
    to spell and choose among the names that are spoken; neither gives a name that nobody says.

    `proposed` are a chat model's names. Each is a strong vote, if the name is spoken in the sentence that it gives.
    """
    unnamed = {label: Naming(None, None, 0.0, ()) for label in _open_labels(sentences)}
    if not unnamed:
        return {}
    poll = poll_of(sentences, language, attendees, known, _tagger(sentences, language))
    votes = model_votes(poll.excerpts, poll.reader, model) if model else poll.votes()
    votes += proposed_votes(sentences, unnamed, proposed)
    return unnamed | decide(votes, poll.room, known, fitted_weights(poll.reader.spotter.tagger is not None))


def estimate(sentences: Sequence[Sentence], language: str, model: "ChatModel") -> tuple[int, int]:
    """The calls and tokens that `name_speakers` would spend."""
    poll = poll_of(sentences, language, tagger=_tagger(sentences, language))
    return cost(poll.excerpts, poll.reader, model)


def poll_of(
    sentences: Sequence[Sentence],
    language: str,
    attendees: Sequence[str] = (),
    known: Sequence[str] = (),
    tagger: Tagger | None = None,
) -> Poll:
    turns, attendees = turns_of(sentences), list(filter(is_name, attendees))
    expected = frozenset(word for name in (*attendees, *known) for word in name_words(name))
    reader = Reader(sentences, Spotter(language, expected, tagger))
    spoken: dict[str, list[Use]] = {}
    for turn in turns:
        spoken.setdefault(turn.label, []).extend(said.use for said in reader.names(turn))
    room = Room(spoken, list(filter(is_name, spoken)), attendees, Counter(turn.label for turn in turns))
    return Poll(list(excerpts_of(turns, _open_labels(sentences))), reader, room)


def _tagger(sentences: Sequence[Sentence], language: str) -> Tagger | None:
    """None outside English, and where its model can't be had: a library with another embedder may be offline."""
    if language != "en" or not _open_labels(sentences):
        return None
    tagger = Tagger()
    try:
        tagger.read(sentence.text for sentence in sentences if sentence.speaker is not None)
    except ModelError:
        return None
    return tagger


def _open_labels(sentences: Sequence[Sentence]) -> list[str]:
    labels = dict.fromkeys(sentence.speaker for sentence in sentences)
    return [label for label in labels if label is not None and not is_name(label)]
