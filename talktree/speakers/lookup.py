"""Find which speakers a person means, in a name that they typed or anywhere in a question."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from talktree.speakers.labels import SPEAKER_WORDS, fold, is_name
from talktree.speakers.spelling import TITLES, is_nickname, is_typo, name_words
from talktree.transcript.terms import frequencies, stop_words
from talktree.transcript.words import CJK

# Names that are everyday words too. In a question they count only where they are used as a name.
_ALSO_WORDS = frozenset(
    """will mark bill may june april august grant hope joy faith grace rose pat rob sue jack frank rich art chase drew
    dawn don guy max miles nick norm page penny ray sandy summer victor wade chip cliff dean gene hunter lance rod skip
    amber autumn brook crystal daisy ginger heather holly iris ivy lily olive pearl robin ruby violet angel buck carol
    christian earl harry major mason matt reed sky sunny jan mar sun win young long white black brown green gray grey
    king park price cook baker hall hill wood woods bell west north south east day best good little small short strong
    love case field fields ford fox lane law low marsh moon power rice stone street swift wall ward waters wells wise
    banks bush church cross english french french house key lake light march money post read rush sharp snow spring
    storm walker winter bank book bridge close early free gold home land new real river rock sales school story
    van von der den del los las bin ben son can man mann klein gross lang weiss schwarz koch mayo luz paz sol cruz rosa
    blanco campo pierre petit grand blanc""".split()
)
_BEFORE_A_PERSON = re.compile(r"(?:^|\b(?:did|does|has|had|was|is|would|do|and|when|what|where|that|why|how) )$")
_AFTER_A_PERSON = re.compile(
    r" (?:and \w+ )?(?:(?:dis)?agree|sa(?:y|id)|th(?:ink|ought)|suggest|propos|recommend|mention|talk|sp(?:eak|oke)"
    r"|ask|answer|explain|argu|want|feel|felt|believ|tell|told|promis|present|discuss|describ|decid|object)"
)
_TOKEN = re.compile(rf"[^\W_{CJK}]+(?:['’](?![sS]\b)[^\W_{CJK}]+)*")
_POSSESSIVE = re.compile(r"['’][sS]\b|(?<=s)['’](?!\w)")
_IDEOGRAPHS = re.compile(f"[{CJK}\uac00-\ud7af]+")
_CJK_TITLE = "先生|女士|小姐|老师|老師|教授|博士|经理|經理|主任|医生|总|總|さん|様|君|氏|部長|課長"
_NUMBERS = {word: str(n) for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}


class Mention(NamedTuple):
    """The characters of a question from `start` to `end` mean one of `names`."""

    start: int
    end: int
    names: list[str]


def candidates(asked: str, names: Iterable[str]) -> list[str]:
    """The names that fit `asked` best: one if it is clear, several if it is ambiguous, none if it is unknown."""
    names = list(dict.fromkeys(names))
    asked = _POSSESSIVE.sub("", asked.strip()) if asked not in names else asked
    words, label = name_words(asked), _label_words(asked)
    people = [name for name in names if words and is_name(name)]
    # "Host" finds "Priya (host)", but a firm in brackets is a topic and no speaker.
    partly = [name for name in names if not (is_name(asked) and is_name(name))]
    tests: list[tuple[list[str], Callable[[str], bool]]] = [
        (names, lambda name: fold(name) == fold(asked)),
        (names, lambda name: bool(label) and _label_words(name) in (label, ("speaker", *label))),
        (names, lambda name: label[:1] == ("speaker",) and _label_words(name) == label[1:]),
        (people, lambda name: _fits(words, name, str.__eq__)),
        (people, lambda name: any(found.span() == (0, len(asked)) for found in _cjk_forms(name).finditer(asked))),
        (people, lambda name: _fits(words, name, lambda a, b: a == b or _shortens(a, b) or is_nickname(a, b))),
        (people, lambda name: _fits(words, name, lambda a, b: a == b or is_typo(a, b) or is_nickname(a, b))),
        (partly, lambda name: bool(label) and set(label) <= set(_label_words(name)) and label != ("speaker",)),
    ]
    return next((found for among, test in tests if (found := list(filter(test, among)))), [])


def mentions(question: str, names: Iterable[str]) -> list[Mention]:
    """Where `question` refers to any of `names`, in order. A mention takes in its title and its possessive ending."""
    names = list(dict.fromkeys(names))
    tokens = list(_TOKEN.finditer(question))
    found = [*_labels_in(question, tokens, names), *_people_in(question, tokens, names), *_cjk_in(question, names)]
    kept: list[Mention] = []
    for start, end, meant in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if possessive := _POSSESSIVE.match(question, end):
            end = possessive.end()
        if not kept or start >= kept[-1].end:
            kept.append(Mention(start, end, meant))
        elif (start, end) == kept[-1][:2]:
            kept[-1].names.extend(name for name in meant if name not in kept[-1].names)
    return kept


def _fits(words: Sequence[str], name: str, same: Callable[[str, str], bool]) -> bool:
    return all(any(same(word, part) for part in name_words(name)) for word in words)


def _shortens(short: str, word: str) -> bool:
    return word.startswith(short) and len(short) != 2


@lru_cache(maxsize=4096)
def _label_words(label: str) -> tuple[str, ...]:
    """The same for "SPEAKER_02", "Sprecher 2" and "speaker two"."""
    words = re.findall(r"\d+|[^\W\d_]+", fold(label))
    return tuple(
        "speaker" if word in SPEAKER_WORDS else word.lstrip("0") or "0" if word.isdigit() else _NUMBERS.get(word, word)
        for word in words
    )


def _labels_in(question: str, tokens: list[re.Match[str]], names: list[str]) -> Iterable[Mention]:
    """Labels that are no names count only in full, and a bare letter or number only as "speaker B"."""
    said = [(word, token) for token in tokens for word in _label_words(token[0])]
    words = tuple(word for word, _ in said)
    for name in names:
        label = _label_words(name)
        if not label or label[0] not in words or _is_person(name):
            continue
        for at in (at for at in range(len(words)) if words[at : at + len(label)] == label):
            start, end = said[at][1].start(), said[at + len(label) - 1][1].end()
            if len(label) > 1:
                yield Mention(start, end, [name])
            elif at and words[at - 1] == "speaker":
                yield Mention(said[at - 1][1].start(), end, [name])
            elif _names_a_role(question, start, end):
                yield Mention(start, end, [name])


def _names_a_role(question: str, start: int, end: int) -> bool:
    word = question[start:end]
    if len(word) == 1 or word.isdigit():
        return word.isupper() and _acts(question, start, end)
    if fold(word) in stop_words("en"):
        return False
    return _used_as_name(question, start, end) or (
        question[:start].lower().endswith("the ") and _acts(question, start - 4, end)
    )


def _people_in(question: str, tokens: list[re.Match[str]], names: list[str]) -> Iterable[Mention]:
    parts = _parts(tuple(names))
    meant = [_meant(token[0], parts) for token in tokens] if parts else []
    at = 0
    while at < len(meant):
        (fitting, exact), stop = meant[at], at + 1
        while fitting and stop < len(meant) and question[tokens[stop - 1].end() : tokens[stop].start()] in (" ", "-"):
            if not (both := [name for name in fitting if name in meant[stop][0]]):
                break
            fitting, stop = both, stop + 1
        if fitting:
            start, end, word = tokens[at].start(), tokens[stop - 1].end(), fold(tokens[at][0])
            titled = at > 0 and fold(tokens[at - 1][0]) in TITLES
            plain = exact and len(word) > 2 and word not in _ALSO_WORDS and word not in stop_words("en")
            if plain or titled or stop > at + 1 or (len(word) > 1 and _used_as_name(question, start, end)):
                yield Mention(tokens[at - 1].start() if titled else start, end, fitting)
        at = stop


_is_person = lru_cache(maxsize=4096)(is_name)


@lru_cache(maxsize=512)
def _parts(names: tuple[str, ...]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for name in filter(_is_person, names):
        for word in dict.fromkeys(name_words(name)):
            parts.setdefault(word, []).append(name)
    return parts


def _meant(token: str, parts: dict[str, list[str]]) -> tuple[list[str], bool]:
    """The names that a word could be part of, and whether that needs no help from the words around it."""
    word = fold(token)
    if word in parts:
        return list(parts[word]), True
    if len(word) < 3 or word in stop_words("en"):
        return [], False
    if near := [part for part in parts if is_nickname(word, part)]:
        sure = False
    elif (near := [part for part in parts if is_typo(word, part)]) and word in frequencies("en"):
        # A known word is no typo, unless it is written as a name: "Sara" for Sarah, but not "market" for Marek.
        near, sure = near if token.istitle() and word not in _ALSO_WORDS else [], False
    else:
        sure = len(word) > 4
    return list(dict.fromkeys(name for part in near for name in parts[part])), sure


def _used_as_name(question: str, start: int, end: int) -> bool:
    before = question[:start].rstrip()
    if _acts(question, start, end) or before.lower().endswith("according to") or not (before or question[end:].strip()):
        return True
    if re.search(r"(?i)\b(?:the|an?)$", before):
        return False
    capital = (
        question[start].isupper() and before[-1:] not in ".?!" and not question.istitle() and not question.isupper()
    )
    month = fold(question[start:end]) in ("april", "may", "june", "august", "march", "jan")
    return bool(_POSSESSIVE.match(question, end)) or (capital and not month)


def _acts(question: str, start: int, end: int) -> bool:
    """Whether the word stands where "did ... say" puts a person."""
    before, after = question[:start].lower(), question[end:].lower()
    # "What will say" is no sentence that anyone types, but "who will present" is.
    modal = question[start:end] in ("will", "may", "can") and not re.search(r"\b(?:did|does|has|and) $", before)
    return not modal and bool(_BEFORE_A_PERSON.search(before) and _AFTER_A_PERSON.match(after))


@lru_cache(maxsize=4096)
def _cjk_forms(name: str) -> re.Pattern[str]:
    """The ways to write a Chinese, Japanese or Korean name, or a label, in text that has no spaces."""
    runs = _IDEOGRAPHS.findall(name)
    if not runs:
        return re.compile("(?!)")
    if not is_name(name):
        return re.compile(r"\s*".join(map(re.escape, "".join(name.split()))) + r"(?!\d)")
    whole = "".join(runs)
    given = [run for run in (runs if len(runs) > 1 else [whole[-2:], whole[: len(whole) // 4 * 2]]) if len(run) > 1]
    forms = "|".join([r"\s*".join(runs), *given])
    return re.compile(f"(?:{forms})(?:{_CJK_TITLE})?|{whole[:2]}?(?:{_CJK_TITLE})|[小老]{whole[0]}")


def _cjk_in(question: str, names: list[str]) -> Iterable[Mention]:
    for name in () if question.isascii() else names:
        yield from (Mention(*found.span(), [name]) for found in _cjk_forms(name).finditer(question))
