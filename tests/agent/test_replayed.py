"""Conversations on the sample, with the replies that an able model wrote to the real prompts."""

import json
from pathlib import Path

import pytest

from talktree.api import Talktree
from tests.agent.test_with_model import kind

CONVERSATIONS = json.loads(Path(__file__).with_name("exchanges.json").read_text(encoding="utf-8"))


@pytest.fixture
def answers(server):
    found = {}
    with Talktree(model="fake", base_url=server.url, context_tokens=128_000) as app:
        app.add_sample(upgrade=False)
        for number, turns in enumerate(CONVERSATIONS):
            for turn in turns:
                server.respond = lambda request, turn=turn: turn.get(kind(request), "ANSWER")
                found[turn["question"]] = turn, app.ask(turn["question"], conversation=str(number))
    return found


def test_an_able_models_answers_come_through_whole_and_cited(answers):
    claims = marked = 0
    for turn, answer in answers.values():
        cited = [each for each in turn["quote"]["sentences"] if each["claim"] != "no"]
        assert answer.found == turn["quote"]["answered"]
        assert answer.text.count("\n") == turn["answer"].count("\n")
        assert answer.text.count("|") == turn["answer"].count("|")
        assert bool(answer.quotes) == bool(cited)
        assert {quote.lines[0] + 1 for quote in answer.quotes} <= {line for each in cited for line in each["lines"]}
        claims, marked = claims + len(cited), marked + len(answer.unsupported)
    assert marked <= 0.05 * claims
    email = answers["Write a recap email to the team about what we decided."][1]
    assert any("April 28" in quote.text for quote in email.quotes)
    assert email.unsupported == []
