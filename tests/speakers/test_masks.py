"""The masked side never reaches a voter, and a model's votes count only as far as they can be checked."""

import random
import re

import pytest

from talktree.speakers.model_voting import controls
from talktree.speakers.naming import estimate, name_speakers, poll_of
from talktree.speakers.tagger import Tagger
from talktree.speakers.transitions import KINDS
from talktree.speakers.voting import Reader, votes_of
from tests.speakers.test_naming import TALK, sentences_of

CONTROLS = {text: name for kind in KINDS for text, name in controls(kind).items()}
NAMES = ["Rachel", "Tobias", "Priya", "Kenji"]
LINES = ["Over to you, {}.", "Thanks, {}.", "I'm {}.", "{}, what do you think?", "I agree with {}."]


def conversation(seed, turns=40):
    """Each turn is one sentence that ends in its number, so that a prompt shows which turns it holds."""
    chance, speaker, said = random.Random(seed), 1, []
    for number in range(turns):
        speaker = chance.choice([other for other in (1, 2, 3, 4) if other != speaker])
        line = chance.choice(LINES).format(chance.choice(NAMES))
        said.append(f"{speaker} {line[:-1]}, on item {number}{line[-1]}")
    return sentences_of(*said)


def excerpts_in(request):
    return re.findall(r"<excerpt>\n(.*?)\n</excerpt>", request.prompt, re.DOTALL)


def voter(choose, *, able=True):
    def respond(request):
        given = (CONTROLS[text] if able and text in CONTROLS else choose(text) for text in excerpts_in(request))
        return {"names": [{"excerpt": number, "name": name} for number, name in enumerate(given, 1)]}

    return respond


@pytest.mark.parametrize("seed", range(3))
def test_the_masked_words_change_no_vote(seed):
    sentences = conversation(seed)
    poll = poll_of(sentences, "en", tagger=Tagger())
    assert {vote.kind for vote in poll.votes()} == set(KINDS)
    for excerpt in poll.excerpts:
        masked = {line for turn in excerpt.masked for line in turn.lines}
        other = [s._replace(text="I'm Zoe, thanks, Zoe.") if at in masked else s for at, s in enumerate(sentences)]
        assert list(votes_of(excerpt, Reader(other, poll.reader.spotter))) == list(votes_of(excerpt, poll.reader))


@pytest.mark.parametrize("seed", range(3))
def test_no_prompt_holds_a_turn_that_it_masks(seed, server, chat_model):
    sentences, server.respond = conversation(seed), voter(lambda text: None)
    name_speakers(sentences, "en", model=chat_model)
    assert len({request.prompt[:70] for request in server.requests}) == len(KINDS)
    assert len(server.requests) == estimate(sentences, "en", chat_model)[0]
    for request in server.requests:
        shown = set(map(int, re.findall(r"on item (\d+)", request.prompt)))
        masked = {int(n) + 1 for n in re.findall(r"on item (\d+).\nX: \[masked", request.prompt)}
        masked |= {int(n) - 1 for n in re.findall(r"masked\]\nOther: .*on item (\d+)", request.prompt)}
        masked |= {int(n) - 1 for n in re.findall(r"\nX: [^[].*on item (\d+)", request.prompt)}
        if request.prompt.startswith("Each excerpt holds"):
            whose = {sentences[number].speaker for number in masked}
            masked = {number for number, sentence in enumerate(sentences) if sentence.speaker in whose}
        assert shown
        assert not shown & masked


def test_an_able_model_settles_a_doubtful_name(server, chat_model):
    sentences = sentences_of(f"1 {TALK}", f"2 {TALK}", "1 Thanks, Rachel.")
    server.respond = voter(lambda text: "Rachel" if text.startswith("X: [masked]") else None)
    assert name_speakers(sentences, "en")["Speaker 2"].name is None
    assert name_speakers(sentences, "en", model=chat_model)["Speaker 2"].name == "Rachel"


def test_a_name_that_the_voter_did_not_see_is_dropped(server, chat_model):
    server.respond = voter(lambda text: "Zebedee")
    assert "Zebedee" not in str(name_speakers(conversation(0), "en", model=chat_model))


@pytest.mark.parametrize("choose", [lambda text: None, lambda text: re.findall(r"[a-z,.] ([A-Z]\w+)|$", text)[0]])
def test_a_weak_model_changes_nothing_and_is_soon_asked_no_more(server, chat_model, choose):
    sentences, server.respond = conversation(0), voter(choose, able=False)
    assert name_speakers(sentences, "en", model=chat_model) == name_speakers(sentences, "en")
    assert len(server.requests) == 2
