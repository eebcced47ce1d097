"""Numbers as people say and write them, in English, German, Spanish, French and Chinese."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple


def _counting(words: str, first: int = 0, step: int = 1) -> dict[str, int]:
    """Words in counting order. A slash parts the spellings of one number."""
    return {word: first + step * at for at, forms in enumerate(words.split()) for word in forms.split("/")}


CARDINALS: dict[str, dict[str, int]] = {
    "en": _counting(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen"""
    )
    | _counting("twenty thirty forty fifty sixty seventy eighty ninety hundred", 20, 10)
    | {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12},
    "de": _counting(
        """null eins/ein/eine zwei/zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn
        sechzehn siebzehn achtzehn neunzehn"""
    )
    | _counting("zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert", 20, 10)
    | {"tausend": 10**3, "million": 10**6, "millionen": 10**6, "milliarde": 10**9, "milliarden": 10**9},
    "es": _counting(
        """cero uno/un/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte veintiuno/veintiún veintidós veintitrés veinticuatro veinticinco
        veintiséis veintisiete veintiocho veintinueve"""
    )
    | _counting("treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/ciento", 30, 10)
    | {
        stem + ending: value
        for stem, value in _counting(
            "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient", 200, 100
        ).items()
        for ending in ("os", "as")
    }
    | {"mil": 10**3, "millón": 10**6, "millones": 10**6},
    "fr": _counting("zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize")
    | _counting("vingt/vingts trente quarante cinquante soixante septante huitante nonante cent/cents", 20, 10)
    | {"mille": 10**3, "million": 10**6, "millions": 10**6, "milliard": 10**9, "milliards": 10**9},
    "zh": _counting("零/〇 一 二/两/兩 三 四 五 六 七 八 九 十")
    | {"百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8},
}
ORDINALS: dict[str, dict[str, int]] = {
    "en": _counting(
        """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
        fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
        1,
    )
    | {"thirtieth": 30},
    "de": {
        stem + ending: value
        for stem, value in _counting(
            """erst zweit dritt viert fünft sechst siebt acht neunt zehnt elft zwölft dreizehnt vierzehnt fünfzehnt
            sechzehnt siebzehnt achtzehnt neunzehnt zwanzigst""",
            1,
        ).items()
        for ending in ("e", "en", "er", "es", "em")
    },
    "es": {
        stem + ending: value
        for stem, value in _counting("primer segund tercer cuart quint sext séptim octav noven décim", 1).items()
        for ending in ("o", "a")
    }
    | {"primer": 1, "tercer": 3},
    "fr": _counting(
        "premier/première deuxième/seconde troisième quatrième cinquième sixième septième huitième neuvième dixième", 1
    ),
}
_JOINERS = {"and", "und", "y", "et"}
_POINTS = {"point", "komma", "coma", "punto", "virgule", "点"}
_SUFFIXES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "bn": 10**9}
_CHINESE = "".join(CARDINALS["zh"]) + "点第"
_TOKEN = re.compile(
    rf"""(?P<digits>\d{{1,3}}(?:[,.\u202f\u00a0]\d{{3}}){{1,6}}(?:[.,]\d{{1,2}})?(?!\d)|\d{{1,24}}(?:[.,]\d{{1,12}})?)
    (?P<suffix>(?:k|mm?|bn?|st|nd|rd|th)\b)?|[{_CHINESE}]|[^\W\d_\u3040-\u9fff]+""",
    re.IGNORECASE | re.VERBOSE,
)
_GERMAN_PART = re.compile("|".join(sorted([*CARDINALS["de"], *ORDINALS["de"], "und"], key=len, reverse=True)))
_HALF = re.compile(r"(?i) and a half\b| y medi[oa]\b| et demie?\b")
_HALF_OF = re.compile(r"(?i)\b(?:half an?|halben?|medio|demi)[ -]$")
_CENTS = re.compile(r"(?i)[ -](?:cents?|pence|céntimos|centavos|centimes)\b")
_PAIRED = re.compile(r"(?i)[ :/-]|,? (?:oh |[^\W\d]+ (?:and )?)")
"""What stands between the halves of "nine thirty", "twenty oh five" or "twelve euros fifty"."""


class Number(NamedTuple):
    """The characters of a text from `start` to `end` state `value`."""

    start: int
    end: int
    value: float
    ordinal: bool = False


class _Token(NamedTuple):
    start: int
    end: int
    word: str
    value: float | None
    ordinal: bool = False


def value_of(words: str, language: str | None = None) -> int | None:
    """The whole number that `words` are, such as "5", "twenty-one", "3rd", "dritte" or "第五". Else None."""
    words = words.strip()
    for each in [language] if language else CARDINALS:
        found = numbers_in(words, each)
        if len(found) == 1 and found[0][:2] == (0, len(words)) and found[0].value % 1 == 0:
            return int(found[0].value)
    return None


def numbers_in(text: str, language: str = "en") -> list[Number]:
    """The numbers of `text`, in digits or in the words of `language`. Articles such as "un" count as 1."""
    tokens, found, at = list(_tokens(text, language)), [], 0
    while at < len(tokens):
        if tokens[at].value is None:
            at += 1
            continue
        first = at
        number, at = _read(text, tokens, at, language)
        if first and tokens[first - 1].word == "第":
            number = number._replace(start=tokens[first - 1].start, ordinal=True)
        found.append(number)
    return found


def with_digits(text: str, language: str = "en") -> str:
    """`text` with each amount in one spelling: "216k" and "two hundred and sixteen thousand" become "216000"."""
    for start, end, value, ordinal in reversed(numbers_in(text, language)):
        if not ordinal and value != 1 and not re.fullmatch(r"\d+(?:\.\d{1,2})?", text[start:end]):
            text = text[:start] + f"{value:f}".rstrip("0").rstrip(".") + text[end:]
    return text


def readings(text: str, language: str = "en") -> set[float]:
    """Every value that `text` may mean. "Twelve fifty" is also 12.50 and 1250, and "2 to 3 million" holds 2000000."""
    numbers = numbers_in(text, language)
    values = {number.value for number in numbers}
    values |= {token.value for token in _tokens(text, language) if token.value is not None and token.word[0].isdigit()}
    values |= {number.value / 100 for number in numbers if _CENTS.match(text, number.end)}
    for one, other in pairwise(numbers):
        if _PAIRED.fullmatch(text, one.end, other.start):
            if other.value < 100:
                values |= {one.value + other.value / 100, one.value + other.value / 10, one.value * 100 + other.value}
            values |= {one.value * scale for scale in (10**3, 10**6, 10**9) if scale <= other.value < scale * 1000}
    return {round(value, 6) for value in values}


@cache
def _words(language: str) -> dict[str, tuple[int, bool]]:
    language = "zh" if language == "ja" else language
    cardinals = {word: (value, False) for word, value in CARDINALS.get(language, {}).items()}
    return {word: (value, True) for word, value in ORDINALS.get(language, {}).items()} | cardinals


def _tokens(text: str, language: str) -> Iterator[_Token]:
    known = _words(language)
    for match in _TOKEN.finditer(text):
        word, suffix = match[0].lower(), (match["suffix"] or "").lower()
        if match["digits"]:
            value = _digits(match["digits"], language) * _SUFFIXES.get(suffix, 1)
            yield _Token(*match.span(), word, value, bool(suffix) and suffix not in _SUFFIXES)
        elif word in known:
            yield _Token(*match.span(), word, *known[word])
        elif language == "de" and word != "und" and "".join(parts := _GERMAN_PART.findall(word)) == word:
            values = [known[part][0] for part in parts if part != "und"]
            yield _Token(*match.span(), word, _total(values), known.get(parts[-1], (0, False))[1])
        else:
            yield _Token(*match.span(), word, None)


def _digits(written: str, language: str) -> float:
    """Three digits after a mark are thousands, unless the mark is the language's decimal one and stands alone."""
    *groups, last = re.split(r"\D", written)
    decimal_mark = "." if language in ("en", "zh", "ja") else ","
    alone = len(groups) == 1 and (decimal_mark in written or groups[0] == "0")
    return float(f"{''.join(groups)}.{last}" if groups and (len(last) != 3 or alone) else "".join([*groups, last]))


def _read(text: str, tokens: Sequence[_Token], at: int, language: str) -> tuple[Number, int]:
    """The number that starts at a token, and the place of the first token after it."""
    start, end, values, ordinal = tokens[at].start, tokens[at].end, [tokens[at].value or 0], tokens[at].ordinal
    if half := values[0] >= 100 and _HALF_OF.search(text, max(start - 9, 0), start):
        start, values = half.start(), [0.5, *values]
    at, place = at + 1, 0.0
    while at < len(tokens) and not ordinal and text[end : tokens[at].start] in ("", " ", "-"):
        if half := _HALF.match(text, end):
            values[-1] += values[-1] / 2 if values[-1] >= 1000 else 0.5
            at, end = at + len(half[0].split()), half.end()
            continue
        link = tokens[at].word if tokens[at].word in _JOINERS | _POINTS and at + 1 < len(tokens) else ""
        token = tokens[at + bool(link)]
        if token.value is None or (link and token.start - tokens[at].end > 1):
            break
        if (link in _POINTS or (place and not link)) and token.value < 10:
            place = place / 10 if place else 0.1
            values[-1] += token.value * place
        elif language == "fr" and (values[-1], token.value) == (4, 20):
            values[-1] = 80
        elif link not in _POINTS and _continues(values[-1], token, language, joined=bool(link)):
            values.append(token.value)
        else:
            break
        at, end, ordinal = at + 1 + bool(link), token.end, token.ordinal
    return Number(start, end, round(_total(values), 6), ordinal), at


def _continues(last: float, token: _Token, language: str, *, joined: bool) -> bool:
    """Whether a word goes on with a number: "twenty" takes "one" and "thousand", and "nine" doesn't take "thirty"."""
    value = token.value or 0
    if token.word[0].isdigit():
        return False
    if language in ("zh", "ja"):
        return max(last, value) >= 10 or last == 0
    if _is_scale(value):
        return not joined and value != last
    if last >= 100:
        return last % 100 == 0 and value < last
    if language == "fr" and last in (60, 80):
        return 0 < value < 20
    return (
        last % 10 == 0
        and 0 < value < 10
        and last >= (10 if language == "fr" else 20)
        and (language, joined) != ("en", True)
    )


def _is_scale(value: float) -> bool:
    return value in (100, 10**3, 10**4, 10**6, 10**8, 10**9, 10**12)


def _total(values: Sequence[float]) -> float:
    """Parts add up, and a scale multiplies the smaller parts before it. So does the Chinese "ten"."""
    parts: list[float] = []
    for value in values:
        smaller = 0.0
        while (_is_scale(value) or value == 10) and parts and parts[-1] < value:
            smaller += parts.pop()
        parts.append((smaller or 1) * value)
    return sum(parts)
