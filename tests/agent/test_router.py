"""How the router reads questions."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.agent.router.calls import route
from talktree.agent.router.dates import dates_in
from talktree.api import Talktree
from talktree.library.library import Library
from talktree.library.search import Scope
from talktree.library.writing import Writer
from talktree.results import Step
from talktree.tools.evidence import Memory
from talktree.tools.workspace import Workspace
from tests.meetings import add_meetings, long_meeting


def call(tool, **arguments):
    return tool, arguments


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Talktree(tmp_path_factory.mktemp("rules")) as app:
        add_meetings(app)
        app.add_text(long_meeting(8), title="Town hall")
        yield app


@pytest.fixture(scope="module")
def workspace(shared):
    library = Library(shared.settings)
    yield Workspace(Writer(library), Scope(None), Memory())
    library.close()


@pytest.mark.parametrize(
    ("expected", "questions"),
    [
        (call("summary"), "What is this about? | what's the meeting about | Summarize | tl;dr | catch me up"),
        (call("summary"), "I missed this meeting, catch me up | I missed the call. What happened?"),
        (call("details"), "How long is the meeting? | When was this recorded?"),
        (call("summary"), "Give me a quick overview, please. | Can you summarise this recording for me?"),
        (call("summary"), "What are the key takeaways? | Worum geht es? | ¿De qué trata la reunión?"),
        (call("chapters", count=5), "Summarise it in 5 chapters | five chapters | Split this into 5 sections"),
        (call("chapters", count=5), "give me a 5-part summary | Fasse es in 5 Kapiteln zusammen"),
        (call("chapters", depth=2), "Summarise at depth 2 | show chapters at level two"),
        (call("chapters"), "What are the main topics? | Give me a detailed summary | What topics were covered?"),
        (call("chapters", chapter="3"), "go deeper on the third | Tell me more about chapter 3 | expand the 3rd one"),
        (call("chapters", chapter="3"), "What is chapter three about? | summarise the third section"),
        (call("speakers"), "Who is speaking? | who spoke, and how much? | Who talked the most? | list the people"),
        (call("summary", speaker="Priya"), "Summarise Priya's part | What did Priya say? | summarise Priya"),
        (call("outcomes", kind="decisions"), "Decisions | What was decided? | What decisions were made in the call?"),
        (call("outcomes", kind="actions"), "action items | What are the next steps? | Are there any to-dos?"),
        (call("outcomes", kind="actions", speaker="Ana"), "What did Ana promise across these meetings?"),
        (call("outcomes", kind="actions", speaker="Ana"), "Ana's tasks | actions for Ana | What does Ana have to do?"),
        (call("summary"), "Give me the big picture"),
        (call("outcomes", kind="decisions"), "Did they reach any decisions?"),
        (call("outcomes", kind="actions"), "List the action items from all five meetings"),
        (call("search", query="What has Ana said about rent", speaker="Ana"), "What has Ana said about rent?"),
        (call("disagreements", speakers=["Ana", "Tom"]), "Where do Ana and Tom disagree?"),
    ],
)
def test_requests_are_read_in_many_wordings(workspace, expected, questions):
    for question in questions.split("|"):
        assert route(question, workspace)[:2] == expected, question


@pytest.mark.parametrize(
    "question",
    [
        "Is the launch at 10:30?",
        "Is the shop open from 9:00 to 17:00?",
        "What is planned in March?",
        "What is the cost of planning?",
        "Summarise the discussion about the warehouse",
        "What did the team say about the rent?",
        "What do analysts think about the rent?",
        "What does the report say about the rent?",
        "What are the next steps for the warehouse?",
        "Who is the landlord?",
        "Why did the rent go up?",
        "Who thanked Priya?",
    ],
)
def test_other_questions_are_searched_for_with_no_narrowing(workspace, question):
    assert route(question, workspace)[:2] == ("search", {"query": question.rstrip("?")})


@pytest.mark.parametrize(
    ("question", "start", "end"),
    [
        ("explain 34:00 to 41:00", "34:00", "41:00"),
        ("What happened between 1:02:00 and 1:05:30?", "1:02:00", "1:05:30"),
        ("Summarise the first ten minutes", "0:00", "10:00"),
        ("What was said about rent in the last 5 minutes?", "-5:00", None),
        ("what was decided after 20:00", "20:00", None),
    ],
)
def test_stretches_of_time(workspace, question, start, end):
    arguments = route(question, workspace).arguments
    assert (arguments["start"], arguments.get("end")) == (start, end)


def test_a_day_that_does_not_exist_is_explained(shared):
    assert "no such date" in shared.ask("What was said about the rent since 2026-02-30?").text


def test_catching_up_on_several_meetings_gives_their_minutes(workspace):
    chosen = route("Catch me up on the last two meetings", workspace)
    assert (chosen.tool, len(chosen.arguments["recording"])) == ("minutes", 2)


def test_a_task_for_a_model_gets_the_nearest_thing_and_a_hint(shared):
    answer = shared.ask("Write a follow-up email", "January planning")
    assert "warehouse" in answer.text
    assert answer.text.count("TALKTREE_MODEL=builtin") == 1


def test_small_talk_gets_a_reply_and_no_search(shared):
    [*events, answer] = shared.stream("Good morning!")
    assert answer.found
    assert "Ask me" in answer.text
    assert not [event for event in events if isinstance(event, Step)]


@pytest.mark.parametrize(
    ("words", "since", "until"),
    [
        ("in last week's meetings", "2026-03-02", "2026-03-08"),
        ("in the meetings in December", "2025-12-01", "2025-12-31"),
        ("in the meeting on 3 February 2026", "2026-02-03", "2026-02-03"),
        ("in meetings before March", None, "2026-02-28"),
        ("in calls between January and February", "2026-01-01", "2026-02-28"),
        ("since 2026-01-15", "2026-01-15", None),
        ("yesterday", "2026-03-10", "2026-03-10"),
    ],
)
def test_dates_that_choose_recordings(words, since, until):
    rest, filters = dates_in(f"What was said about rent {words}", datetime.date(2026, 3, 11))
    assert rest == "What was said about rent"
    assert [filters.get(side) and str(filters[side]) for side in ("since", "until")] == [since, until]


WORDS = """what did Ana Tom's say about the in last first 0 3 99999 chapter chapters 1.2 0:00 9:59 99:00
to minutes meeting
    meetings since March 31 February 0000-00-00 “Town hall” go deeper on why and summarise decisions which discuss
    who it she take me depth more ( [ \\ * 总结 promise disagree""".split()


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join), st.sampled_from([None, "Town hall"]))
def test_any_question_gets_an_answer_whose_citations_resolve(shared, question, recordings):
    answer = shared.ask(question, recordings, conversation="any")
    assert answer.text
    assert all(f"[{number}]" in answer.text for number in range(1, len(answer.quotes) + 1))
    assert all(f"[{moment.label}]" in answer.text for moment in answer.moments)
