import pytest

from talktree.models.embedder import local_embedder
from talktree.speakers import tagger
from talktree.speakers.labels import is_name
from talktree.speakers.lookup import candidates
from talktree.speakers.naming import name_speakers
from talktree.speakers.roles import roles_of
from talktree.transcript.sentences import split_sentences
from tests.timelines import transcript_of

TALK = "The numbers for the quarter look steady, and we expect the same for the rest of the year."


def sentences_of(*turns):
    """Each turn starts with its speaker's number, or with a name and a colon."""
    pairs = ((f"Speaker {t[0]}", t[2:]) if t[0].isdigit() else t.split(": ") for t in turns)
    return split_sentences(transcript_of(pairs))


def names(*turns, language="en", **options):
    verdicts = name_speakers(sentences_of(*turns), language, **options)
    return {int(label[-1]): verdict.name for label, verdict in verdicts.items() if verdict.name}


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["1 Hello, my name is Chidi Okonkwo."], {1: "Chidi Okonkwo"}),
        (["1 hi everyone my name is priya nair and i run the lab"], {1: "Priya Nair"}),
        (["1 Hi, this is Maria from marketing.", "2 Hello, how can I help?"], {1: "Maria"}),
        (["1 Over to you, Rachel.", f"2 {TALK}", "1 Thanks, Rachel."], {2: "Rachel"}),
        (["1 Please welcome Robert Lee.", f"2 {TALK}", "1 Thanks, Bob."], {2: "Robert Lee"}),
        (["1 Go ahead, Steven.", f"2 I'm Stephen Park. {TALK}"], {2: "Stephen Park"}),
        (["1 Ana Ruiz with Bank of America, your line is open.", f"2 {TALK}"], {2: "Ana Ruiz"}),
        (["1 Let's do a roll call. Amara?", "2 Here.", "1 Thanks, Amara.", f"3 {TALK}"], {2: "Amara"}),
    ],
)
def test_names_that_are_spoken(turns, expected):
    assert names(*turns) == expected


@pytest.mark.parametrize(
    "turns",
    [
        ["1 Yesterday Maria said that the budget is fine.", f"2 {TALK}", "1 Maria is on leave."],
        ["1 I'm the Project Manager.", "2 I'm Head of Sales.", "1 Over to Marketing.", f"3 {TALK}"],
        ["1 I'm sorry, I'm late.", "2 I'm going to start.", "1 Thanks, everyone."],
        ['1 He wrote "my name is Tom" on the board.', f"2 {TALK}"],
        ["1 Over to you, Rachel.", f"2 Rachel, are you there? Rachel is muted, so I will go. {TALK}"],
    ],
)
def test_what_is_no_name_of_theirs(turns):
    assert names(*turns) == {}


@pytest.mark.parametrize(
    ("language", "said", "name"),
    [("de", "Guten Tag, ich heiße Jürgen Weber.", "Jürgen Weber"), ("zh", "大家好，我叫王芳。", "王芳")],
)
def test_other_languages(language, said, name):
    assert names(f"1 {said}", language=language) == {1: name}


def test_a_doubtful_name_is_a_suggestion_with_its_quote():
    verdict = name_speakers(sentences_of(f"1 {TALK}", f"2 {TALK}", "1 Thanks, Rachel."), "en")["Speaker 2"]
    assert (verdict.name, verdict.suggestion, verdict.evidence) == (None, "Rachel", (2,))


def test_lists_spell_a_spoken_name_and_never_supply_one():
    turns = ["1 Over to you, Kathryn.", f"2 {TALK}", "1 Thanks, Kathryn."]
    assert names(*turns, attendees=["Kathrin Vogel", "Tom Baker"]) == {2: "Kathrin Vogel"}
    assert names(*turns, known=["Kathrin Vogel"]) == {2: "Kathrin"}


def test_a_name_in_the_file_is_neither_changed_nor_given_to_another():
    turns = ["Rachel Kim: I'm Sarah.", "1 Go ahead, Rachel.", f"2 {TALK}"]
    assert "Rachel Kim" not in name_speakers(sentences_of(*turns), "en")
    assert names(*turns) == {}


@pytest.mark.parametrize("word", ["Europe", "Kubernetes", "Tuesday", "Germany"])
def test_a_place_or_a_thing_is_not_even_suggested(word):
    turns = [f"1 What about {word}?", f"2 {TALK}", f"1 Yes, {word}, I agree."]
    assert name_speakers(sentences_of(*turns), "en")["Speaker 2"][:2] == (None, None)


@pytest.mark.parametrize("word", ["Unfortunately", "Today", "Basically"])
def test_the_next_sentence_does_not_join_a_name(word):
    assert names(f"1 Hello, my name is Dan {word} we have no slides.") == {1: "Dan"}


def test_a_court_case_is_nobody():
    turns = ["1 Let us turn to Miller v. Carter.", f"2 {TALK}", "1 Yes, Miller versus Carter, I agree."]
    assert name_speakers(sentences_of(*turns), "en")["Speaker 2"][:2] == (None, None)


def test_names_are_found_without_the_taggers_model(monkeypatch, tmp_path):
    monkeypatch.setattr(tagger, "local_embedder", lambda: local_embedder(str(tmp_path)))
    assert names("1 Over to you, Rachel.", f"2 {TALK}", "1 Thanks, Rachel.") == {2: "Rachel"}


def test_a_models_proposal_counts_only_as_far_as_it_is_spoken():
    turns = [f"1 {TALK}", f"2 {TALK}", "1 Thanks, Rachel."]
    assert names(*turns, proposed=[("Speaker 2", "Rachel Green", 2)]) == {2: "Rachel"}
    assert names(*turns, proposed=[("Speaker 2", "Rachel", 0), ("Speaker 1", "Tom", 2), ("X", "Rachel", 9)]) == {}


def test_the_guest_is_who_answers_and_not_who_is_remembered():
    asked = ["1 Last week our guest was Tom Baker. How did you get started?", f"2 {TALK} {TALK}"] * 3
    assert roles_of(sentences_of(*asked)) == {"Speaker 1": "host", "Speaker 2": "guest"}
    assert roles_of(sentences_of(f"1 {TALK}", f"2 {TALK}")) == {}


def test_labels_and_lookups():
    assert not any(map(is_name, ["Speaker 2", "SPEAKER_01", "spk_0", "A", "Operator", "Unknown"]))
    people = ["Ana Silva", "Tom Baker", "Tom Okafor", "Speaker 4"]
    assert [candidates(asked, people) for asked in ("silva", "Okafur", "Tom", "speaker four", "Zed")] == [
        ["Ana Silva"],
        ["Tom Okafor"],
        ["Tom Baker", "Tom Okafor"],
        ["Speaker 4"],
        [],
    ]


def test_a_firm_in_brackets_is_no_speaker():
    people = ["Ana Silva (ROOFING)", "Priya (host)"]
    assert (candidates("roofing", people), candidates("host", people)) == ([], ["Priya (host)"])
