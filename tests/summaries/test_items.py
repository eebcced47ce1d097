import pytest

from talktree.summaries.extractive import ExtractiveWriter
from talktree.transcript.timeline import Span
from tests.summaries.recordings import bakery, spoken


def items(kind, *texts, language="en", names=None):
    """Ana and Ben take turns."""
    timeline = spoken([(("Ana", "Ben")[at % 2], text) for at, text in enumerate(texts)], language)
    found = ExtractiveWriter().items(timeline, kind, timeline.whole, names)
    return [(None if item.owner is None else timeline.labels[item.owner], item.text) for item in found]


def test_a_meeting_gives_its_items_with_owner_and_place():
    timeline, parts = bakery()
    [decision] = ExtractiveWriter().items(timeline, "decisions", timeline.whole)
    assert timeline.text(decision.span) == "Then we have decided to order the new oven in October."
    order, mill = ExtractiveWriter().items(timeline, "actions", timeline.whole)
    assert (timeline.labels[order.owner], order.text) == ("Ben", "I will send the order to the dealer by Friday.")
    assert (timeline.labels[mill.owner], mill.text) == ("Cleo", "Cleo, could you contact the mill about a trial batch?")
    assert ExtractiveWriter().items(timeline, "actions", Span(parts[2].first, len(timeline))) == [mill]


@pytest.mark.parametrize(
    ("texts", "owner"),
    [
        (["I'll, um, follow up with the landlord."], "Ana"),
        (["The sign is faded.", "I can paint the sign by Tuesday."], "Ben"),
        (["Please update the price list.", "Will do."], "Ben"),
        (["Someone needs to clean the cellar drain.", "I'll do that."], "Ben"),
        (["Ben will book the hall for the party.", "Fine."], "Ben"),
        (["Thanks, Dora.", "Dora will post the menu on Monday."], None),
        (["Action item: renew the insurance."], "Ana"),
    ],
)
def test_tasks_are_found(texts, owner):
    assert [who for who, _ in items("actions", *texts)] == [owner]


@pytest.mark.parametrize(
    "texts",
    [
        ["I'll share my screen and send the link in the chat."],
        ["If the van breaks, I'll call the garage."],
        ["Usually I'll write up the recipe first."],
        ['He said "I\'ll send the invoice tomorrow".'],
        ["Can you send the invoice?", "No, I can't."],
        ["Can you send the invoice?", "Yes, but not this month."],
        ["Can you tell us about the mill?", "Sure."],
        ["Prices will update every night.", "Okay."],
        ["I will not send the invoice tomorrow."],
        ["I'll see you all next week."],
    ],
)
def test_what_only_sounds_like_a_task_is_left_out(texts):
    assert items("actions", *texts) == []


@pytest.mark.parametrize(
    ("texts", "decision"),
    [
        (["We agreed to close on Mondays."], "We agreed to close on Mondays."),
        (["Okay, we'll go with paper bags."], "We'll go with paper bags."),
        (["A second van would help.", "So let's lease a second van."], "Let's lease a second van."),
        (["I suggest we drop the rye rolls.", "Agreed."], "I suggest we drop the rye rolls."),
        (["Let's raise the bagel price.", "Hm. Then it's decided."], "Let's raise the bagel price."),
    ],
)
def test_decisions_are_found(texts, decision):
    assert [text for _, text in items("decisions", *texts)] == [decision]


@pytest.mark.parametrize(
    "texts",
    [
        ["We haven't decided on the bags."],
        ["We decided nothing about the bags."],
        ["Have we decided on the bags?"],
        ["If we decided to close, we would lose the cafes."],
        ["I suggest we drop the rye rolls.", "I don't agree."],
        ["The flour prices are next.", "So let's talk about flour prices."],
        ["We decided that in the last meeting."],
    ],
)
def test_what_is_not_settled_is_no_decision(texts):
    assert items("decisions", *texts) == []


def test_a_closing_summary_adds_no_items():
    said = ["I'll send the menu to the printer by Friday.", "Fine.", "To sum up, I'll send the menu to the printer."]
    assert len(items("actions", *said)) == 1


def test_tasks_that_differ_only_in_owner_or_object_are_both_kept():
    said = [
        "I'll send the menu by Friday.",
        "I'll send the invoice by Friday.",
        "I'll review the lease.",
        "I'll review the lease.",
    ]
    assert [who for who, _ in items("actions", *said)] == ["Ana", "Ben", "Ana", "Ben"]


def test_a_task_assigned_by_name_goes_to_the_speaker_who_was_given_that_name():
    names = {"Ana": "Ana", "Ben": "Dora Lind"}
    assert items("actions", "Dora will post the menu.", "Fine.", names=names) == [("Ben", "Dora will post the menu.")]


@pytest.mark.parametrize(
    ("language", "decision", "task"),
    [
        ("de", "Wir haben beschlossen, den Ofen zu kaufen.", "Ich schicke die Bestellung am Freitag."),
        ("es", "Hemos decidido comprar el horno.", "Voy a enviar el pedido el viernes."),
        ("fr", "Nous avons décidé de changer le four.", "Je vais envoyer la commande vendredi."),
        ("zh", "我们决定购买新烤箱。", "我来准备订单。"),
    ],
)
def test_other_languages(language, decision, task):
    assert items("decisions", decision, task, language=language) == [("Ana", decision)]
    assert items("actions", decision, task, language=language) == [("Ben", task)]
