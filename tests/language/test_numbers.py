import random

import pytest

from talktree.language.numbers import CARDINALS, numbers_in, readings, value_of, with_digits


@pytest.mark.parametrize(
    ("words", "value"),
    [
        *[(five, 5) for five in ("5", "five", "Fifth", "5th", "fünf", "fünften", "cinco", "cinq", "五", "第五")],
        *[("twenty-one", 21), ("twenty first", 21), ("einundzwanzig", 21), ("treinta y cinco", 35), ("二十三", 23)],
        *[("quatre-vingt-dix-sept", 97), ("zweihundertsechzehntausend", 216_000), ("一百零五", 105), ("三万", 30_000)],
        *[("half a million", 500_000), ("three and a half thousand", 3500), ("one point two five million", 1_250_000)],
        *[("five chapters", None), ("", None), ("2.5", None), ("nine thirty", None)],
    ],
)
def test_words_have_their_value(words, value):
    assert value_of(words) == value


@pytest.mark.parametrize(
    ("written", "spoken", "language"),
    [
        ("$216k", "two hundred and sixteen thousand dollars", "en"),
        ("216 thousand", "216,000", "en"),
        ("€12.50", "twelve euros fifty", "en"),
        ("100", "a hundred", "en"),
        ("2024", "twenty twenty-four", "en"),
        ("$2M", "2 to 3 million", "en"),
        ("80.000 Euro", "achtzigtausend", "de"),
        ("2,5", "zwei Komma fünf", "de"),
    ],
)
def test_a_written_number_is_a_reading_of_its_spoken_form(written, spoken, language):
    [number] = numbers_in(written, language)
    assert number.value in readings(spoken, language)
    assert number.value + 7 not in readings(spoken, language)


def test_only_amounts_are_respelled():
    said = "The first one costs $216k, not two hundred, in version 7.10 on the 3rd, between twenty and five."
    assert with_digits(said) == "The first one costs $216000, not 200, in version 7.10 on the 3rd, between 20 and 5."


@pytest.mark.parametrize("language", CARDINALS)
def test_any_run_of_number_words_is_read_in_order(language):
    chance, words = random.Random(0), [*CARDINALS[language], "and", "point", "a half", "1,5", "9" * 400, "第", "und"]
    for _ in range(300):
        text = " ".join(chance.choices(words, k=chance.randint(1, 9)))
        edges = [edge for number in numbers_in(text, language) for edge in number[:2]]
        assert edges == sorted(edges)
        assert readings(text, language) >= {number.value for number in numbers_in(text, language)}
