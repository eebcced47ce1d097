"""Give each word of a recording its class as one letter, so that regular expressions can read its grammar.

N noun        P name or acronym   J adjective    G -ing form      E participle or past tense   V verb
D determiner  O "of"              I preposition  T "to"           M modal or "do"              B "be" or "have"
S I, we, you  U other pronoun     W "wh" word    C conjunction    R adverb                     Y possessive 's
# number      F a broken word     X anything else   , punctuation   . the end of a sentence
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from talktree.language.wording_by_language import wording_of
from talktree.summaries.tidy import SOUND
from talktree.transcript.terms import frequencies, stop_words
from talktree.transcript.words import CJK

_TOKEN = re.compile(
    r"[a-zA-Z]++(?= )"  # Most words end here, which saves trying the rest.
    r"|\w+(?:[-./&]\w+|(?<=n)'t|(?<=\d),\d+|'(?!(?:s|m|re|ve|ll|d)\b)\w+)*\+*|'(?:s|m|re|ve|ll|d)\b|[^ ]"
)
_CAPTION_LABEL = re.compile("[A-Z]{3,30}: ")
_KANJI_OR_KANA = re.compile(f"[\u30a0-\u30ff]+|[\u3040-\u309f]+|[{CJK}]+?(?=[\u3040-\u30ff]|[^{CJK}]|$)|[^{CJK}]+")
_CLOSED = {
    "D": "the a an this these those my your our their his her its some any each every another no all both",
    "O": "of",
    "T": "to gonna wanna gotta",
    "M": """can could will would shall should may might must do does did don't doesn't didn't can't cannot couldn't
        won't wouldn't shouldn't 'll 'd let""",
    "B": """is are was were be been being am 'm 're 's isn't aren't wasn't weren't has have had 've hasn't haven't
        hadn't""",
    "S": "i we you",
    "U": "it they he she that them him me us there here",
    "X": """yeah yes yep okay ok oh like kinda sorta alright kay cause please thanks thank hi hello hey etc cetera
        etcetera today tomorrow yesterday tonight guys folks bit everybody everyone nobody nothing everything worth
        sorry wise ones""",
    "V": "make take give come want see tell put keep find seem seems comes takes makes gives wants",
    "R": "not just so also then now well really very pretty maybe back",
}
_PENN = {"NN": "N", "NNS": "N", "NNP": "P", "NNPS": "P", "JJ": "J", "JJR": "J", "JJS": "J", "VBG": "G", "VBN": "E"}
_PENN |= {"VBD": "E", "VB": "V", "VBP": "V", "VBZ": "V", "IN": "I", "CC": "C", "CD": "#", "RB": "R", "RBR": "R"}
_PENN |= {"WDT": "W", "WP": "W", "WRB": "W", "DT": "D", "FW": "N"}
_JIEBA = {"n": "N", "vn": "N", "nz": "P", "nt": "P", "ns": "P", "nr": "N", "l": "N", "eng": "P", "v": "V", "b": "J"}
# Until the context has been read: "n" and "s" are a noun and a plural that can be verbs; "v" and "z" the reverse.
# Each rule is a class, what comes before it, what comes after it, and the class that it then is.
_IN_CONTEXT = [
    (re.compile(f"[{tags}](?:{'|'.join(f'(?<={lead}.)' for lead in before.split())})(?={after})"), settled)
    for tags, before, after, settled in [
        ("n", "[SMT] [SMT]R [^DJ]U", "", "V"),
        ("s", "[UW] UR", "", "V"),
        ("ns", "[^DJOY]", "D", "V"),
        ("n", "[.,C]", "[US]", "V"),
        ("vz", "[DJOY]", "", "N"),
        ("v", "[NPn]", "[^DUSJRWT#]", "N"),
        ("vz", "I", "[^DU]", "N"),
        ("G", "[DJOY]", "[^DUNPns]", "N"),
        ("G", "[NPn]", "[.,BMC]", "N"),
    ]
]
_SETTLED = str.maketrans("nsvz", "NNVV")


class Tagged(NamedTuple):
    words: list[str]
    tags: str
    """One letter for each of `words`. Every sentence ends in a word of its own, a line break, tagged "."."""


def tag(texts: Sequence[str], language: str) -> Tagged:
    text = "".join(f"{text.lower() if text.isupper() else text}\n" for text in texts).replace("’", "'")
    text = _CAPTION_LABEL.sub("", SOUND.sub(" ", text))
    if language == "zh":
        return _tag_chinese(text)
    words = _TOKEN.findall(text)
    if language == "ja":
        words = [part for word in words for part in _KANJI_OR_KANA.findall(word)]
    is_filler = re.compile(wording_of(language).fillers).fullmatch
    fillers = set(filter(is_filler, set(words)))
    words = _recased([word for word in words if word not in fillers], language)
    classify: Callable[[str], str] = _english if language == "en" else lambda word: _by_shape(word, language)
    classes = {word: classify(word) if word[-1].isalnum() or word[0].isalnum() else "," for word in set(words)}
    tags = "".join(map((classes | {"\n": "."}).__getitem__, words))
    if language == "en":
        return Tagged(words, _in_context(tags, words))
    return Tagged(words, tags if language in ("de", "ja") else _by_company(tags, words))


def _recased(words: list[str], language: str) -> list[str]:
    """Undo the capitals that only mark the start of a sentence."""
    firsts = [0, *(at + 1 for at, word in enumerate(words[:-1]) if word == "\n")]
    counts = Counter(words)
    counts.subtract(words[at] for at in firsts)
    common = frequencies(language)
    for at in firsts:
        word, lower = words[at], words[at].lower()
        if word.istitle() and (counts[lower] >= counts[word] > 0 or (not counts[word] and lower in common)):
            words[at] = lower
    return words


@cache
def _lexicon() -> dict[str, str]:
    """Each English word's commonest Penn tag. The file is read directly, as importing textblob takes seconds."""
    text = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt"))).read_text("utf-8")
    return dict(re.findall(r"\n([a-z]\S*) ([A-Z]+)", text))


_CLOSED_CLASS = {word: tag for tag, words in _CLOSED.items() for word in words.split()}


@lru_cache(maxsize=100_000)
def _english(word: str) -> str:
    lower, lexicon = word.lower(), _lexicon()
    if word[0].isdigit() or word[0] == "$":
        return "#"
    if len(word) > 1 and word.isupper() and lower != "ok":
        return "P"
    if lower in _CLOSED_CLASS:
        return _CLOSED_CLASS[lower]
    if len(word) == 1 or (len(word) < 4 and word == lower and lower not in lexicon and not _is_term(lower)):
        return "F" if word == lower else "X"
    penn = lexicon.get(lower) or _guess(lower)
    found = _PENN.get(penn, "X")
    if lower in stop_words("en"):
        return "X" if found in "NPJ" else found
    if word != lower and found in "NPJVGE":
        return "P"
    if found == "N" and _is_verb(lower.removesuffix("s") if penn == "NNS" else lower):
        return "s" if penn == "NNS" else "n"
    if found == "V" and (lexicon.get(lower if penn == "VBZ" else f"{lower}s") in ("NNS", "VBZ")):
        return "z" if penn == "VBZ" else "v"
    return found


def _is_term(word: str) -> bool:
    """Whether a very short word is one such as "app" or "v2", rather than the start of a longer one."""
    return not word.isalpha() or (len(word) == 3 and word in frequencies("en"))


def _is_verb(word: str) -> bool:
    return any(_lexicon().get(f"{stem}ed", "")[:2] == "VB" for stem in (word, word.removesuffix("e"), word + word[-1]))


def _guess(word: str) -> str:
    endings = {"ly": "RB", "ing": "VBG", "ed": "VBN", "able": "JJ", "ive": "JJ", "ous": "JJ", "ish": "JJ", "ize": "VB"}
    endings |= {"ful": "JJ", "less": "JJ", "ical": "JJ", "ional": "JJ", "ise": "VB", "ify": "VB"}
    return next((penn for ending, penn in endings.items() if word.endswith(ending)), "NN")


def _in_context(tags: str, words: list[str]) -> str:
    tags = re.sub("B(?<=[NPns]B)", lambda match: "Y" if words[match.start()] == "'s" else "B", tags)
    for pattern, settled in _IN_CONTEXT:
        tags = pattern.sub(settled, tags)
    return tags.translate(_SETTLED)


def _by_shape(word: str, language: str) -> str:
    """With no lexicon, German's nouns are told by their capitals, and other languages' by being uncommon."""
    wording, lower = wording_of(language), word.lower()
    if lower in wording.articles or lower in wording.links:
        return "O" if lower in wording.links else "D"
    if word[0].isdigit():
        return "#"
    if lower in stop_words(language) or len(word) == 1 or "\u3040" <= word[0] <= "\u309f":
        return "X"
    if language == "de":
        return "X" if word == lower or lower.startswith(("ihr", "ihn")) else "N"
    return "P" if word != lower else "N" if frequencies(language).get(lower, 0) < 3e-4 else "X"


def _by_company(tags: str, words: list[str]) -> str:
    """An uncommon word may be a verb. A noun is at times after an article, or again after the same other noun."""
    after_article = {words[match.start()] for match in re.finditer("(?<=[DO])N", tags)}
    pairs = Counter(pairwise(words))

    def settled(match: re.Match[str]) -> str:
        at = match.start()
        if tags[at - 1] in "NP":
            return "N" if pairs[words[at - 1], words[at]] > 1 else "X"
        return "N" if not after_article or words[at] in after_article else "X"

    return re.sub("N", settled, tags)


def _tag_chinese(text: str) -> Tagged:
    import rjieba

    pairs = [(word, kind) for word, kind in rjieba.tag(text) if word != " "]
    tags = ("." if word == "\n" else _JIEBA.get(kind, "X") if len(word) > 1 else "X" for word, kind in pairs)
    # A long run of Latin words is a translation or a quotation, and not a term.
    settled = re.sub("P(?:X?P){2,}", lambda run: "X" * len(run[0]), "".join(tags))
    return Tagged([word for word, _ in pairs], settled)
