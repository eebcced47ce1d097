"""Conversations with no chat model."""

import re

import pytest

from talktree.errors import InputError, NotFoundError
from talktree.results import Answer, Quotes, Step, Text
from talktree.transcript.words import count_words
from tests.meetings import GERMAN, add_meetings, long_meeting


def quoted(answer):
    return " ".join(quote.text for quote in answer.quotes)


def test_an_overview_covers_the_whole_recording_and_lists_its_chapters(app, sample):
    answer = app.ask("What is this about?")
    assert answer.found
    assert answer.basis == "Drew on the whole recording."
    assert [moment.start for moment in answer.moments] == [chapter.start for chapter in app.chapters(sample)]
    assert answer.quotes[0].start < 120 < 240 < answer.quotes[-1].end


def test_going_deeper_divides_the_chapter_that_was_listed(app, sample):
    five = app.chapters(sample, count=5)
    listed = app.ask("Summarise it in 5 chapters", conversation="c")
    assert [moment.start for moment in listed.moments] == [chapter.start for chapter in five]
    for question, chapter in (("go deeper on the third", five[2]), ("and the fourth?", five[3])):
        deeper = app.ask(question, conversation="c")
        assert len(deeper.moments) > 1
        assert deeper.moments[0].start == chapter.start
        assert all(chapter.lines[0] <= quote.lines[0] < chapter.lines[1] for quote in deeper.quotes)
    assert not app.ask("go deeper on chapter 9", conversation="c").found


def test_the_agent_sees_a_persons_chapter_edits(app, sample):
    app.rename_chapter(sample, 2, "My own title")
    assert "2. My own title" in app.ask("What are the chapters?").text


def test_speakers_are_named_with_their_evidence(app, sample):
    answer = app.ask("Who is speaking?")
    assert all(name in answer.text for name in ("Hannah", "Maria", "Daniel"))
    assert len(answer.quotes) == 3


@pytest.mark.parametrize("name", ["Maria", "maria", "Mariah", "Speaker 2"])
def test_what_someone_said_quotes_only_their_words(app, sample, name):
    answer = app.ask(f"What did {name} say about the budget?")
    assert {quote.speaker for quote in answer.quotes} == {"Maria"}
    assert "budget" in quoted(answer)


def test_an_unknown_name_gets_the_candidates(app, sample):
    answer = app.ask("What did Wolfgang say about the budget?")
    assert not answer.found
    assert not answer.quotes
    assert "Hannah, Maria, Daniel" in answer.text
    assert "What did Maria say about the budget?" in answer.related


@pytest.mark.parametrize("lecturer", ["", "Ida Moss: "])
def test_a_name_that_is_no_speakers_is_a_topic(app, lecturer):
    said = ["Today we read the philosophers.", "Kant says that freedom is obeying a law that you give yourself."]
    app.add_text("\n".join(lecturer + line for line in [*said, "Next week we turn to ethics.", "Bring your books."]))
    assert "obeying a law" in quoted(app.ask("What does Kant say about freedom?"))


def test_a_chapter_is_found_by_its_title_or_its_number_on_screen(app, sample):
    app.rename_chapter(sample, 3, "Faulty power packs")
    third = app.chapters(sample)[2]
    answer = app.ask("Summarise the chapter on power packs")
    assert all(third.lines[0] <= quote.lines[0] < third.lines[1] for quote in answer.quotes)
    assert answer.text.startswith("Chapter 3 ")
    fourth = app.chapters(sample, count=10)[3]
    assert app.ask("Explain chapter 4", chapters_shown=(sample, 10)).quotes[0].lines[0] in range(*fourth.lines)


def test_another_assistant_gets_the_read_only_tools(app, sample):
    assert {"list", "search", "read", "minutes"} <= {tool["name"] for tool in app.tools()}
    assert any("216,000" in each.text for each in app.run_tool("search", {"query": "station costs"}).passages)
    read = app.run_tool("read", {}).passages
    assert " ".join(each.text for each in read) == " ".join(line.text for line in app.lines(sample))
    with pytest.raises(NotFoundError):
        app.run_tool("propose_edit", {})


def test_a_detail_is_answered_with_exact_quotes(app, sample):
    answer = app.ask("How many bikes have batteries that fail?")
    assert "64" in answer.text
    lines = app.lines(sample)
    for number, quote in enumerate(answer.quotes, 1):
        said = lines[slice(*quote.lines)]
        assert quote.text == " ".join(line.text for line in said)
        assert (quote.speaker, quote.start, quote.end) == (said[0].speaker, said[0].start, said[-1].end)
        assert count_words(quote.text) <= 80
        assert f"[{number}]" in answer.text


def test_what_is_not_in_the_recording_is_refused(app, sample):
    answer = app.ask("Which vaccine did the doctor recommend for measles?")
    assert (answer.found, answer.quotes, answer.related) == (False, [], [])


def test_follow_ups_lean_on_the_last_answer(app, sample):
    first = app.ask("How much will the new stations cost?", conversation="cost")
    assert "216,000" in first.text
    assert "steel" in app.ask("why?", conversation="cost").text
    assert "Maria" in app.ask("who said that?", conversation="cost").text
    app.ask("What did Maria say about the monthly pass?", conversation="pass")
    assert {quote.speaker for quote in app.ask("and what did he answer?", conversation="pass").quotes} - {"Maria"}
    assert not app.ask("why?", conversation="another").found


def test_more_gives_what_was_not_yet_quoted(app, sample):
    first = app.ask("What was said about the batteries?", conversation="c")
    more = app.ask("tell me more", conversation="c")
    assert more.quotes
    assert not {quote.lines[0] for quote in first.quotes} & {quote.lines[0] for quote in more.quotes}


def test_a_stretch_of_time_and_the_playhead_bound_the_answer(app, sample):
    stretch = app.ask("Explain 2:00 to 3:00")
    assert stretch.quotes
    assert all(quote.end > 120 and quote.start <= 180 for quote in stretch.quotes)
    just = app.ask("What was just said?", playhead=200)
    assert just.quotes[-1].start <= 200 < just.quotes[-1].end + 2
    assert "0:00 to" in app.ask("Explain 34:00 to 41:00").text


def test_take_me_to_gives_the_moment(app, sample):
    answer = app.ask("Take me to where they discuss hiring mechanics")
    assert answer.moments[0].start == answer.quotes[0].start > 270


def test_decisions_and_action_items_have_owners_and_quotes(app, sample):
    assert "April 28" in quoted(app.ask("What was decided?"))
    actions = app.ask("What are the action items?")
    assert re.search(r"Maria: .*revised budget", actions.text)
    assert "warranty" in actions.text
    assert "warranty" not in app.ask("What did Maria promise?").text


def test_a_disagreement_quotes_both_sides(app, sample):
    answer = app.ask("Where do Maria and Daniel disagree?")
    assert {quote.speaker for quote in answer.quotes} == {"Maria", "Daniel"}


def test_a_sweep_says_how_many_it_searched_and_answers_in_date_order(app):
    january, february, _ = add_meetings(app)
    app.update(january.id, date="2026-03-01")
    for question in ("Which meetings discuss the warehouse?", "How did the decision on the warehouse change?"):
        answer = app.ask(question)
        assert "Searched 3 recordings" in answer.text
        assert list(dict.fromkeys(quote.recording for quote in answer.quotes)) == [february.id, january.id]


def test_one_person_is_followed_across_recordings(app):
    january, february, _ = add_meetings(app)
    answer = app.ask("What did Priya promise?")
    assert [quote.recording for quote in answer.quotes] == [january.id, february.id]
    ambiguous = app.ask("What did Tom say about the warehouse?")
    assert not ambiguous.found
    assert "Tom Baker, Tom Okafor" in ambiguous.text
    assert app.ask("What did Tom say about the warehouse?", collection="planning").found


@pytest.mark.parametrize(
    "ending",
    ["in the February planning meeting", "since 2026-02-01", "in the latest meeting", "in “February planning”"],
)
def test_a_question_can_choose_its_recordings(app, ending):
    february = add_meetings(app)[1]
    assert {quote.recording for quote in app.ask(f"What was said about the warehouse {ending}?").quotes} == {
        february.id
    }


def test_a_question_about_one_recording_asks_which(app):
    add_meetings(app)
    answer = app.ask("Summarise it in 2 chapters")
    assert not answer.found
    assert app.ask(answer.related[0]).found


def test_filters_hold_whatever_the_question_says(app):
    january, _, garden = add_meetings(app)
    assert not app.ask("What keeps slugs away in “Garden club”?", [january.id]).found
    assert {passage.recording for passage in app.search("warehouse", since="2026-01-15", until="2026-01-31")} == {
        garden.id
    }
    assert app.search("warehouse", []) == []
    with pytest.raises(NotFoundError, match="No recording matches"):
        app.ask("Anything?", ["no such thing"])


def test_untimed_transcripts_show_no_invented_time(app):
    january = add_meetings(app)[0]
    answer = app.ask("Take me to where they discuss hiring drivers", january.id)
    assert (answer.quotes[0].start, answer.moments[0].start) == (None, None)
    assert "[line " in answer.text


def test_german_is_searched_beside_english(app):
    add_meetings(app)
    german = app.add_text(GERMAN)
    answer = app.ask("Was kostet das neue Dach?")
    assert (answer.quotes[0].recording, german.language) == (german.id, "de")
    assert "achtzigtausend" in answer.text


def test_the_last_minute_of_three_hours_is_found(app):
    app.add_text(long_meeting(180, last="The password for the archive is tangerine."))
    assert "tangerine" in app.ask("What is the password for the archive?").text


def test_spoken_brackets_cannot_pass_for_citations(app):
    app.add_text("Ana: The reactor manual is in cabinet [7] downstairs.\nTom: I had no idea.")
    answer = app.ask("Where is the reactor manual?")
    assert re.findall(r"\[\d+\]", answer.text) == ["[1]"]
    assert "[7]" in answer.quotes[0].text


def test_a_stream_gives_steps_text_quotes_and_then_the_answer(app, sample):
    events = list(app.stream("When is the launch?"))
    assert [type(event) for event in events] == [Step, Quotes, Text, Quotes, Answer]
    assert events[-1] == app.ask("When is the launch?")


def test_conversations_are_kept_apart_and_show_new_names(app, sample):
    app.ask("What did Maria say about the budget?", conversation="c", visitor="one")
    assert app.conversations("two") == app.turns("c", "two") == []
    app.rename_speaker(sample, "Maria", "Maria Lopez")
    [turn] = app.turns("c", "one")
    assert "Maria Lopez:" in turn.answer.text
    assert turn.answer.quotes[0].speaker == "Maria Lopez"
    assert "— Maria Lopez" in app.conversation_markdown("c", "one")
    app.delete_conversation("c", "one")
    assert app.conversations("one") == []


def test_an_empty_library_and_bad_questions_are_explained(app):
    assert "Add a recording" in app.ask("What is this about?").text
    for question in (" ", "word " * 1000):
        with pytest.raises(InputError):
            app.ask(question)


def test_the_readers_words_are_marked_even_where_they_do_not_lead(app, sample):
    quote = app.ask("When is the next meeting?").quotes[0]
    assert "March 25" in quote.text[slice(*quote.highlight)]


def test_a_short_answer_goes_when_its_words_are_corrected(app):
    id = app.add_text("Ana: The key to the shed is in the kitchen.\nTom: Our next meeting is on October 1st.").id
    assert app.ask("When is the next meeting?", conversation="c").short == "October 1st"
    app.replace_text(id, "October", "November")
    [turn] = app.turns("c")
    assert (turn.answer.short, turn.answer.quotes[0].text) == ("", "Our next meeting is on November 1st.")
