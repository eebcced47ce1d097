import pytest

from talktree.api import Talktree
from talktree.results import Quotes
from talktree.retrieval.literals import literals_in
from talktree.retrieval.subject import completed, subject_of

CALL = """Steve Lee: The next community meeting is on October 1st, and the maintainers meet on November 5th.
Steve Lee: The daily builds are broken, and I am moving them to a new pipeline.
Aditya Rao: Version 7.2 reaches its end of life in November.
Aditya Rao: We fixed how $? is set after a native command fails.
Aditya Rao: The installer is written in C, and the new parser is written in C++.
Maria Lopez: I think we should drop the forum, because hardly anyone posts there.
Steve Lee: I would keep the forum, because search engines send us many visitors through it.
Maria Lopez: The error messages confuse beginners.
Maria Lopez: For example, a missing file is reported as error 0x2.
Steve Lee: The new logo was drawn by Priya. It is due on Friday.
Steve Lee: We sell merchandise too, for example mugs and stickers.
"""
WEEKS = {
    "2026-01-05": "Ana: DevNet 3 launches on Monday.\nTom: Guests need access to the staging server.",
    "2026-01-12": "Ana: Accessibility is our main topic.\nTom: The accessibility audit found ten faults.\n"
    "Ana: We will fix accessibility in the menus first.\nTom: Devnet three is stable now.",
    "2026-01-19": "Ana: We shut down devnet-3 today.\nTom: Lunch is at noon, and then there is an accessibility talk.",
    "2026-01-26": "Ana: DevNet 10 launches with 3 clients.\nTom: Access to the lab needs a badge.",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Talktree(tmp_path_factory.mktemp("answers")) as app:
        app.add_text(CALL, title="Call")
        for date, text in WEEKS.items():
            app.add_text(text, title=f"Week of {date}", date=date, collection="Weeks")
        yield app


def weeks(library, question):
    answer = library.ask(question, collection="Weeks")
    return list(dict.fromkeys(str(library.recording(quote.recording).date) for quote in answer.quotes))


def test_the_short_answer_leads_and_is_marked_in_its_quote(library):
    *events, answer = library.stream("When is the next community meeting?", "Call")
    quote = answer.quotes[0]
    assert answer.short == quote.text[slice(*quote.highlight)] == "October 1st"
    assert answer.text.startswith("October 1st")
    assert len([event for event in events if isinstance(event, Quotes)]) == 2  # The likely ones come first.


@pytest.mark.parametrize("question", ["When does version 7.5 reach its end of life?", "How much did the logo cost?"])
def test_what_is_not_said_gets_the_closest_passages_labelled_as_such(library, question):
    answer = library.ask(question, "Call")
    assert (answer.found, answer.short) == (False, "")
    assert answer.quotes
    assert "closest passages" in answer.text


@pytest.mark.parametrize(
    ("name", "said", "other"),
    [
        ("7.2", ["on 7.2.", "72 ends", "for 7/2", "seven two", "v7.2"], ["7.25", "17.2", "7.5", "720"]),
        ("the DevNet 3", ["devnet-3", "devnet3", "devnet three"], ["devnet 30", "devnet 10 has 3"]),
        ("EIP-8037", ["8037", "eip8037", "80 37"], ["80370", "eip 8038"]),
    ],
)
def test_a_numbered_name_matches_its_spoken_forms_and_no_other_number(name, said, other):
    [literal] = literals_in(name, "en")
    assert [text for text in said + other if literal.pattern("en").search(text)] == said


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Ana: We cut the advertising budget from 45,000 to 27,000 dollars.", "How much is the advertising budget?"),
        ("Ana: The stations open on April 7.\nTom: No, that has moved to April 28.", "When do the stations open?"),
        (
            "Maria: We should raise the price.\nTom: I object to the price rise, Maria.",
            "Who objected to the price rise?",
        ),
    ],
)
def test_no_short_answer_leads_where_it_has_a_rival_or_is_only_addressed(app, text, question):
    app.add_text(text)
    answer = app.ask(question)
    assert (answer.found, answer.short) == (True, "")


def test_a_sweep_keeps_an_acronym_that_is_a_common_word_elsewhere():
    assert subject_of("AI, artificial intelligence, LLMs") == "AI, artificial intelligence, LLMs"


def test_a_question_with_nothing_near_it_gets_no_quotes(library):
    answer = library.ask("What is the capital of Peru?", "Call")
    assert (answer.found, answer.quotes) == (False, [])


def test_words_of_another_speaker_are_given_as_theirs(library):
    answer = library.ask("What did Aditya say about the daily builds?", "Call")
    assert not answer.found
    assert "Steve Lee spoke of it" in answer.text
    assert "daily builds" in answer.quotes[0].text


def test_a_speaker_that_the_user_has_chosen_is_never_widened(library):
    answer = library.ask("What did Aditya say about the daily builds?", "Call", speaker="Aditya")
    assert {quote.speaker for quote in answer.quotes} <= {"Aditya Rao"}


@pytest.mark.parametrize("symbol", ["$?", "C++"])
def test_symbols_are_searched_for(library, symbol):
    assert symbol in library.ask(f"What was said about {symbol}?").quotes[0].text


@pytest.mark.parametrize(("who", "reason"), [("Maria", "hardly anyone"), ("Steve", "search engines")])
def test_why_gives_that_persons_reason(library, who, reason):
    library.ask(f"What did {who} say about the forum?", "Call", who)
    [quote] = library.ask("Why?", "Call", who).quotes
    assert reason in quote.text


def test_an_example_stays_on_the_topic(library):
    library.ask("What was said about error messages?", "Call", "example")
    [quote] = library.ask("Give me an example", "Call", "example").quotes
    assert "missing file" in quote.text


@pytest.mark.parametrize(
    ("last", "question", "whole"),
    [
        ("Who drew the new logo?", "When is it due?", "When is the logo due?"),
        ("What did Ana say about DevNet 3?", "When does it launch?", "When does DevNet 3 launch?"),
        ("How much does the oven cost?", "Who sells it?", "Who sells the oven?"),
        ("How much does the oven cost?", "When is the launch?", "When is the launch?"),
        ("", "When is it due?", "When is it due?"),
    ],
)
def test_a_pronoun_stands_for_the_last_subject(last, question, whole):
    assert completed(question, last, ["Ana"]) == whole


@pytest.mark.parametrize(
    "question",
    ["Give me the history of DevNet 3", "Find all calls about DevNet 3", "Has DevNet 3 come up in any meeting?"],
)
def test_a_sweep_finds_its_subject_in_any_wording(question):
    assert subject_of(question) == "DevNet 3"


def test_a_sweep_leads_to_where_the_very_word_is_discussed_most(library):
    assert weeks(library, "Which meetings discuss accessibility?") == ["2026-01-12", "2026-01-19"]
    assert set(weeks(library, "Which meetings discuss orchards, badges or lunch?")) == {"2026-01-19", "2026-01-26"}
    assert not library.ask("Which meetings discuss the orchard insurance?").found


def test_the_latest_and_the_changes_reach_the_newest_word_on_that_number(library):
    assert weeks(library, "What is the latest on DevNet 3?") == ["2026-01-19", "2026-01-12", "2026-01-05"]
    assert weeks(library, "How did DevNet 3 change?") == ["2026-01-05", "2026-01-12", "2026-01-19"]
    assert weeks(library, "What is the latest on DevNet 10?") == ["2026-01-26"]


def test_a_sweep_of_many_recordings_goes_by_the_indexes_and_shows_its_first_results_early(app):
    for week in range(14):
        app.add_text(
            "Ana: " + ("Copper tape keeps the slugs away." if week % 2 else "The tape was rewound.") + f" Item {week}."
        )
    *events, answer = app.stream("Which meetings discuss copper tape?")
    assert answer.text.startswith("Searched 14 recordings: 7 discuss")
    assert [len(event.quotes) for event in events if isinstance(event, Quotes)] == [5, 7]
