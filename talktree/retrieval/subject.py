"""The subject of a question: what a sweep looks for, and what "it" stands for in the next question."""

import re
from collections.abc import Sequence

from talktree.language.questions import ARTICLE, BACK_REFERENCE
from talktree.retrieval.keywords import Keyword, is_framing, keywords_of
from talktree.retrieval.query import parse
from talktree.transcript.terms import SYMBOL, TOKEN, frequencies, stop_words
from talktree.transcript.words import CJK

_LANGUAGES = ("en", "de", "es", "fr")
_OWN_WORDS = 2
"""A question with more search words than this names its own subject."""
_TELLING = 0.7


def subject_of(question: str, names: Sequence[str] = ()) -> str:
    """Its topic, less the words at either end that frame a question or are in one of `names`."""
    query = parse(question)
    if query.broad:
        return query.text
    language, named = _language(question), set(TOKEN.findall(" ".join(names).lower()))
    words = re.finditer(f"{SYMBOL.pattern}|{TOKEN.pattern}", query.text)
    kept = [
        word
        for word in words
        if (_is_acronym(word[0]) or not is_framing(word[0], language)) and word[0].lower() not in named
    ]
    return query.text[kept[0].start() : kept[-1].end()] if kept else query.text


def completed(question: str, last: str, names: Sequence[str] = ()) -> str:
    """A short question such as "when is it due?", with the subject of the `last` one in place of its pronoun."""
    if not last:
        return question
    pronoun, language = BACK_REFERENCE.search(question), _language(question)
    leans = (
        len(_keywords(parse(question).text, names)) <= _OWN_WORDS if pronoun else not keywords_of(question, language)
    )
    if not leans or not (subject := _thing_in(last, names)):
        return question
    if not pronoun:
        return f"{question.rstrip('?？ ')} {subject}?"
    return question[: pronoun.start()] + subject + question[pronoun.end() :]


def _thing_in(question: str, names: Sequence[str]) -> str:
    """Its topic, or else its most telling words. Those before an article are mostly verbs: "who drew the logo"."""
    query = parse(question)
    if query.broad:
        return query.topic
    article = ARTICLE.search(query.text)
    words = _keywords(query.text[article.end() if article else 0 :], names)
    telling = sorted((word.word for word in words if word.weight >= _TELLING * words[0].weight), key=question.find)
    whole = [word for word in telling if not any(word in other for other in set(telling) - {word})]  # "DevNet 3"
    return " ".join([article[0], *whole] if article and whole else whole)


def _is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper()


def _keywords(text: str, names: Sequence[str]) -> list[Keyword]:
    named = set(TOKEN.findall(" ".join(names).lower()))
    return [word for word in keywords_of(text, _language(text)) if word.word.lower() not in named]


def _language(text: str) -> str:
    """Of those whose framing words are known, the one in which its words are the most common."""
    if re.search(f"[{CJK}]", text):
        return "zh"
    tokens = TOKEN.findall(text.lower())
    if sum(token in stop_words("en") for token in tokens) >= 2:  # The other languages' lists take a while to load.
        return "en"
    return max(_LANGUAGES, key=lambda language: sum(frequencies(language).get(token, 0) ** 0.25 for token in tokens))
