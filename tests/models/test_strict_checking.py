import pytest

from talktree.models.checking import supported

SPEAKERS = ["Hannah", "Daniel"]
LINES = [
    ("Daniel", "Summer contracts are fine."),
    ("Hannah", "We will hire two mechanics for the summer."),
    ("Hannah", "Daniel will post the job ads by March 21."),
    ("Hannah", "I will send the new launch date to the city by Friday."),
]
GERMAN = [("Hannah", "Wir stellen im Sommer zwei Mechaniker ein."), ("Daniel", "Ich schreibe morgen die Anzeige.")]


@pytest.mark.parametrize(
    "text", ["Daniel will post the job ads by March 21.", "Hannah will send the new launch date to the city by Friday."]
)
def test_a_sentence_in_the_words_of_the_lines_is_kept(text):
    assert supported(text, LINES, "en", SPEAKERS, strict=True)


@pytest.mark.parametrize(
    "text",
    [
        "Hannah will post the job ads by March 21.",
        "Hannah will hire two mechanics, and Daniel will send the launch date to the city.",
        "Hannah will hire two mechanics for the summer, bringing the launch forward.",
        "Why did the city reject the mechanics?",
    ],
)
def test_a_swapped_name_or_an_added_thought_is_refused(text):
    assert not supported(text, LINES, "en", SPEAKERS, strict=True)


def test_only_a_strict_check_needs_nearly_every_word_where_there_is_no_reader():
    loose = "Im Sommer kommen zwei Mechaniker, weil die Werkstatt umzieht."
    assert supported(loose, GERMAN, "de", SPEAKERS)
    assert not supported(loose, GERMAN, "de", SPEAKERS, strict=True)
    assert supported("Wir stellen zwei Mechaniker ein.", GERMAN, "de", SPEAKERS, strict=True)


def test_only_a_strict_check_refuses_another_language_whose_words_it_cannot_compare():
    text = "Sie verkaufen die Werkstatt, weil es nicht genug Arbeit gibt."
    assert supported(text, LINES, "en", SPEAKERS)
    assert not supported(text, LINES, "en", SPEAKERS, strict=True)
