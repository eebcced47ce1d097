"""How well each sentence reads when it is taken out of the talk, whatever its topic."""

import re

import numpy as np

from talktree.summaries.parsed import Parsed
from talktree.summaries.tables import SENTENCE, Numbers, Table, opening

_ADVERT_WORDS = 100
_LEAD_IN = re.compile(r"(?:[CXF,]|R(?=[,RXCSUD]))*")
_STOPS = tuple('.!。！।"”')
_QUESTION_MARKS = ("?", "？", "؟")
_BREAKS = frozenset('-–—"“')
_POINTING = frozenset("it that this they them those these he she him there here I me you your one like yeah".split())
_RESTART = re.compile(r"D(?=[SITCMB])|[OT](?=[OTC])|S(?=[SDC])|M(?=[MT])")
_CLAUSE = re.compile(r"[SUNPW#]R*[VBME]")


def judge_sentences(parsed: Parsed, mentions: Table) -> Table:
    timeline, wording = parsed.timeline, parsed.wording
    texts = [sentence.text for sentence in timeline.sentences]
    table = np.zeros(len(timeline), SENTENCE)
    table["chatter"] = _is_chatter(parsed)
    table["asks"] = [text.endswith(_QUESTION_MARKS) for text in texts]
    table["agenda"] = _sets_agenda(parsed)
    table["facts"] = np.minimum(parsed.total(parsed.are("P#")), 9)
    heads = np.minimum(parsed.last_end(_LEAD_IN), parsed.ends)
    length = parsed.total(~parsed.are(",.")) * (0.75 if timeline.language in ("zh", "ja") else 1)
    nouns = parsed.total(parsed.are("NP"))
    table["merit"] = (
        np.log1p(np.minimum(nouns, 6))
        - 0.22 * np.maximum(10 - length, 0)
        - 0.045 * np.maximum(length - 28, 0)
        + 0.5 * (parsed.count(wording.gist) > 0)
        + 0.5 * (np.bincount(mentions["sentence"], mentions["defined"], len(table)) > 0)
        + 1.0 * (parsed.total(parsed.where(wording.outcomes.__contains__)) > 0)
        - 0.5 * (np.bincount(mentions["sentence"], mentions["announced"], len(table)) > 0)
        - 0.4 * np.minimum(parsed.count(wording.unsure), 3)
        - 1.5 * table["chatter"]
        - 1.3 * table["asks"]
        - 0.9 * _dangles(parsed, heads)
        - 0.9 * _is_piece(parsed, texts)
        - 1.0 * np.array([sentence.action for sentence in timeline.sentences])
        - (_looseness(parsed, length) if timeline.language == "en" else 0)
    )
    return table


def _is_chatter(parsed: Parsed) -> Table:
    chatter, offsets = parsed.count(parsed.wording.small_talk) > 0, parsed.timeline.offsets
    for first in np.flatnonzero(parsed.count(parsed.wording.advert)).tolist():
        chatter[first : np.searchsorted(offsets, offsets[first] + _ADVERT_WORDS)] = True
    return chatter


def _sets_agenda(parsed: Parsed) -> Table:
    sentences, agenda = parsed.timeline.sentences, np.zeros(len(parsed.timeline), bool)
    for number in range(*opening(parsed.timeline)):
        agenda[number] = parsed.wording.purpose.within(sentences[number].text)
    return agenda


def _dangles(parsed: Parsed, heads: Numbers) -> Table:
    dangling = parsed.wording.dangling
    return parsed.follows(dangling, heads) | parsed.follows(dangling, parsed.starts)


def _is_piece(parsed: Parsed, texts: list[str]) -> Table:
    """Whether a sentence lacks its end, and whether it lacks its start."""
    ended = np.array([text.endswith(_STOPS + _QUESTION_MARKS) and not text.endswith("...") for text in texts])
    started = np.concatenate([[True], ended[:-1]]) | np.array([not text[0].islower() for text in texts])
    missing = 1.0 * ~ended + ~started
    unusual: Table = missing - np.median(missing)  # Captions with no punctuation have nothing but pieces.
    return unusual


def _looseness(parsed: Parsed, length: Table) -> Table:
    """What English grammar shows: no clause, a last word that ends nothing, restarts, and many pronouns."""
    clauses = np.array([match.start() for match in _CLAUSE.finditer(parsed.tags)], np.int64)
    last = parsed.ends - 1 - parsed.are(",")[parsed.ends - 1]
    restarts = parsed.are("F") | (parsed.ids == np.roll(parsed.ids, 1)) | parsed.where(_BREAKS.__contains__)
    restarts[[match.start() for match in _RESTART.finditer(parsed.tags)]] = True
    pairs = parsed.ids * len(parsed.vocabulary) + np.roll(parsed.ids, 1)
    restarts |= (pairs == np.roll(pairs, 3)) | (pairs == np.roll(pairs, 4))
    loose: Table = (
        1.0 * ~np.isin(np.arange(len(last)), parsed.sentence_of(clauses))
        + 0.8 * parsed.are("DOTCMBSIWF")[last]
        + 0.3 * np.minimum(parsed.total(restarts), 5)
        + 4.0 * parsed.total(parsed.where(_POINTING.__contains__)) / np.maximum(length, 8)
    )
    return loose
