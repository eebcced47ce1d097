"""When two spellings are the same name: titles, nicknames, typos and mishearings."""

import re
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from talktree.speakers.labels import fold

TITLES = frozenset(
    """mr mrs ms miss mx mister dr doctor prof professor sir dame madam lord lady hon honourable honorable rev reverend
    senator congressman congresswoman representative councillor councilor councilmember commissioner minister secretary
    governor mayor judge justice president chairman chairwoman ambassador captain colonel sergeant officer coach pastor
    herr herrn frau doktor professorin kollege kollegin senor senora senorita sr sra dona doctora dra profesor profesora
    monsieur madame mademoiselle mme docteur professeur maitre""".split()
)
_SOUNDS = [
    (re.compile(spelling), said)
    for spelling, said in [
        (r"^s(?:ean|haun)$", "shawn"),
        (r"(?<=ste)ph(?=en)", "v"),
        (r"^geo(?=ff)", "je"),
        (r"ph", "f"),
        (r"ch(?=[rl])|ck|c(?![eihy])|q", "k"),
        (r"(?<=..)(?:ie|ey|ee)$|(?<=.)y|ee", "i"),
        (r"(?<=[^cs])h|['-]", ""),
        (r"z", "s"),
        (r"(.)\1", r"\1"),
    ]
]
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The folded words of a name, without titles or what follows in brackets."""
    words = _WORD.findall(fold(re.sub(r"(?<=\S)\s*[(\[（].*", "", name)))
    return tuple(word for word in words if word not in TITLES) or tuple(words)


@cache
def nicknames() -> dict[str, set[str]]:
    """For each English given name and nickname, the names that it is short for."""
    from nicknames import name_triplets

    formal: dict[str, set[str]] = {}
    for name, relationship, nickname in name_triplets():
        if relationship == "has_nickname":
            formal.setdefault(name, set())
            formal.setdefault(nickname, set()).add(name)
    return formal


def is_nickname(one: str, other: str) -> bool:
    """Whether either folded word is short for the other."""
    return other in nicknames().get(one, ()) or one in nicknames().get(other, ())


def is_typo(one: str, other: str) -> bool:
    """Whether the folded words differ by a slip: one, or two in a long name."""
    allowed = 2 if min(len(one), len(other)) >= 8 else 1 if max(len(one), len(other)) >= 4 else 0
    return min(len(one), len(other)) >= 3 and OSA.distance(one, other, score_cutoff=allowed) <= allowed


@lru_cache(maxsize=4096)
def sound(word: str) -> str:
    """The same for folded spellings that are said alike, such as "stephen" and "steven", or "kris" and "chris"."""
    for spelling, said in _SOUNDS:
        word = spelling.sub(said, word)
    return word
