import pytest

from talktree.models.checking import supported

SPEAKERS = ["Maria Lopez", "Hannah Berg", "Speaker 3"]
LINES = [
    ("Maria Lopez", "The oven is still under warranty, and it cost two hundred and sixteen thousand dollars."),
    ("Hannah Berg", "A loaf sells for twelve euros fifty, and we keep a hundred recipes in level DB."),
    ("Maria Lopez", "Can you order the flour?"),
    ("Hannah Berg", "Sure."),
]
BACKGROUND = "Bakery Q3 review (2026-03-14)"


@pytest.mark.parametrize(
    "claim",
    [
        "The oven's warranty is still valid.",
        "Maria said that the oven cost $216k [1].",
        "| Loaf | €12.50 |",
        "- They keep 100 recipes in **LevelDB**.",
        "Hannah will order the flour.",
        "In the Q3 review on 2026-03-14, the oven was under warranty.",
        "Der Ofen hat 216.000 Dollar gekostet.",
    ],
)
def test_a_true_claim_is_supported_however_it_is_written(claim):
    assert supported(claim, LINES, "en", SPEAKERS, BACKGROUND)


@pytest.mark.parametrize(
    "claim",
    [
        "The oven is no longer under warranty.",
        "Hannah said that the oven is under warranty.",
        "Speaker 3 said that the oven is under warranty.",
        "The oven cost $261k.",
        "The oven from Paris is under warranty.",
        "Profits soared after the merger.",
        "Der Ofen hat 261.000 Dollar gekostet.",
    ],
)
def test_an_altered_or_invented_claim_is_not(claim):
    assert not supported(claim, LINES, "en", SPEAKERS, BACKGROUND)


@pytest.mark.parametrize(
    ("claim", "said", "holds"),
    [
        ("Version 7.2 is fixed.", "We fixed version 72.", True),
        ("The limit will be 190 million.", "The limit will be 190.", True),
        ("The limit will be 190 billion.", "The limit will be 190 million.", False),
        ("We meet at 10:00.", "We meet at ten o'clock.", True),
        ("On July 16, in call 241, the fix was merged.", "The fix was merged.", True),
        ("There are new articles on PlatyPS.", "There are new articles on Plat EPS.", True),
    ],
)
def test_numbers_and_names_count_as_speech_to_text_and_the_heading_have_them(claim, said, holds):
    assert supported(claim, [("Ana", said)], "en", heading="Call 241 (2026-07-16)") == holds


def test_a_claim_with_the_writers_own_view_is_checked_by_code_alone():
    claims = ["The oven cost $216k, which seems unwise and unheard of.", "The oven cost $261k, which seems unwise."]
    assert [supported(claim, LINES, "en", partly=True) for claim in claims] == [True, False]


def test_other_languages_are_checked_by_their_words_and_numbers():
    lines = [("@S1", "Das neue Dach kostet achtzigtausend Euro.")]
    claims = ["@S1: Das Dach kostet 80.000 Euro.", "Das Dach kostet 90.000 Euro.", "@S2 sagt, das Dach kostet viel."]
    assert [supported(claim, lines, "de", ["@S1", "@S2"]) for claim in claims] == [True, False, False]
    assert not supported(claims[0], [], "de")
