"""Fit the name tagger, and write speakers/tagger.npz.

uv run --group bench python -m benchmarks.speakers_tagger DATA

It learns what is a name from dslim/bert-base-NER (MIT) and from the speakers' own names, and whom a name points to from
who spoke before and after. None of its conversations is among those on which naming is fitted or measured.
"""

import json
import pickle
import random
import re
import sys
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path
from safetensors import safe_open
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from tokenizers import BertWordPieceTokenizer

from benchmarks.datasets import qmsum
from benchmarks.speakers_data import calls, conversation, is_right, parliament, sounding_like
from talktree.models.encoders import load_encoder
from talktree.models.hub import model_file
from talktree.speakers.labels import fold
from talktree.speakers.spelling import name_words
from talktree.speakers.tagger import features_of, windows_of
from talktree.speakers.vocabulary import TOKEN, given_names, look_of

TEACHER = "dslim/bert-base-NER"
EDGE = 3
"""How many sentences at each end of a turn teach whom a name points to."""
MOST_EXAMPLES = {"calls": 3500, "parliament": 3000, "meetings": 1500}


class Word(NamedTuple):
    """A word with what stands between it and the next. `next` and `previous` are None where it teaches neither."""

    text: str
    gap: str
    person: bool
    next: bool | None
    previous: bool | None


def conversations(data):
    yield from calls(data, for_tagger=True)
    yield from parliament(data, "train")
    for number, (group, name, _, transcript, _) in enumerate(qmsum(data, "train")):
        if group != "Committee" and number % 3 == 0:
            turns = [(said.speaker, re.sub(r" (?=[,.?!'])", "", said.text)) for said in transcript.utterances]
            yield conversation("meetings", name, turns, {who for who, _ in turns})


def excerpts(talk):
    """Each window that the tagger would read, with the true names of the speakers, and of the next and the previous."""
    turns = [(talk.truth[label], list(said)) for label, said in groupby(talk.sentences, lambda s: s.speaker)]
    names = {word for name in talk.truth.values() if name for word in name_words(name)}
    for at, (_, said) in enumerate(turns[1:-1], 1):
        for number, sentence in enumerate(said):
            after = turns[at + 1][0] if len(said) - number <= EDGE else None
            before = turns[at - 1][0] if number < EDGE else None
            for window in windows_of(sentence.text):
                yield talk.name, window.sentence[window.start : window.end], names, after, before


def chosen(data):
    """A sample of each genre, with the ends of turns first."""
    chance, found = random.Random(0), {genre: [] for genre in MOST_EXAMPLES}
    for talk in conversations(data):
        found[talk.genre] += excerpts(talk)
    for genre, each in found.items():
        yield from sorted(each, key=lambda e: chance.random() * (0.2 if e[3] or e[4] else 1))[: MOST_EXAMPLES[genre]]


def labelled(data):
    """Each excerpt's talk and its words, as the teacher tags them."""
    path = user_cache_path("talktree-benchmarks", ensure_exists=True) / "tagged-names.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps([(talk, list(map(tuple, words))) for talk, words in _taught(chosen(data))]))
    return [(talk, [Word(*word) for word in words]) for talk, words in pickle.loads(path.read_bytes())]


def _taught(examples):
    tokenizer = BertWordPieceTokenizer(str(model_file(TEACHER, "vocab.txt")), lowercase=False)
    labels = json.loads(model_file(TEACHER, "config.json").read_bytes())["id2label"]
    with safe_open(model_file(TEACHER, "model.safetensors"), "numpy") as weights:
        head, bias = weights.get_tensor("classifier.weight"), weights.get_tensor("classifier.bias")
    encode, examples = load_encoder(TEACHER), sorted(examples, key=lambda example: len(example[1]))
    for first in range(0, len(examples), 16):
        batch = examples[first : first + 16]
        encodings = tokenizer.encode_batch([example[1] for example in batch])
        guesses = (encode([encoding.ids for encoding in encodings]) @ head.T + bias).argmax(axis=2)
        for (talk, text, names, *sides), encoding, guess in zip(batch, encodings, guesses, strict=True):
            tokens, words = list(TOKEN.finditer(text)), []
            for token, following in zip(tokens, [*tokens[1:], None], strict=True):
                tagged = labels[str(guess[encoding.char_to_token(token.start()) or 0])].endswith("PER")
                there = token[0].istitle() and fold(token[0]) in names and look_of(token[0], "en") != "word"
                points = [is_right(token[0], name) if name and (tagged or there) else None for name in sides]
                words.append(
                    Word(token[0], text[token.end() : following and following.start()], tagged or there, *points)
                )
            yield talk, words


def forms(words, others, surnames, chance):
    """An excerpt as it is, and as other people and other recognisers would have made it."""
    yield words
    yield _as_captions(_renamed(words, chance, 0.5))
    if any(word.person for word in words):
        yield _renamed(words, chance, 1)
        fuller = _with_surnames(_renamed(words, chance, 0.5), surnames, chance)
        yield fuller if chance.random() < 0.4 else _as_captions(fuller)
        yield _run_on(_renamed(words, chance, 0.5), chance)
        if chance.random() < 0.5:
            yield [Word(chance.choice(others), w.gap, False, None, None) if w.person else w for w in words]


def _as_captions(words):
    return [word._replace(text=word.text.lower(), gap=" ") for word in words]


def _with_surnames(words, surnames, chance):
    """Each name of one word gains a surname: a real one, or the halves of two."""
    fuller = []
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        if word.person and not any(other and other.person for other in (before, after)):
            one, other = chance.choices(surnames, k=2)
            surname = one if chance.random() < 0.5 else one[:3] + other[3:]
            fuller += [word._replace(gap=" "), Word(surname, word.gap, True, None, None)]
        else:
            fuller.append(word)
    return fuller


def _renamed(words, chance, share):
    """With other given names, one in five of them misheard."""

    def other():
        name = chance.choice(_GIVEN)
        return (sounding_like(name, chance) if chance.random() < 0.2 else name).title()

    opens = [word.person and not (at and words[at - 1].person) for at, word in enumerate(words)]
    return [w._replace(text=other()) if o and chance.random() < share else w for w, o in zip(words, opens, strict=True)]


def _run_on(words, chance):
    """With the stop after each name lost, and often the capital of the next sentence kept."""
    changed = []
    for word in words:
        if changed and changed[-1].person and not word.person:
            changed[-1] = changed[-1]._replace(gap=" ")
            word = word._replace(text=word.text.capitalize()) if chance.random() < 0.7 else word
        changed.append(word)
    return changed


_GIVEN = sorted(given_names())


def table(examples):
    """The features of each word that the tagger would read, with its talk and the word."""
    chance = random.Random(0)
    capitals = {w.text for _, words in examples for w in words[1:] if w.text.istitle() and not w.person}
    people = {word.text for _, words in examples for word in words if word.person}
    others = sorted(word for word in capitals - people if look_of(word, "en") in ("word", "proper"))
    pairs = (pair for _, words in examples for pair in pairwise(words))
    surnames = sorted({b.text for a, b in pairs if a.person and b.person and a.gap == " " and len(b.text) > 3})
    windows, truths = [], []
    for talk, original in examples:
        for words in forms(original, others, surnames, chance):
            starts = np.cumsum([0, *(len(word.text + word.gap) for word in words)])
            at = dict(zip(starts.tolist(), words, strict=False))
            for window in windows_of("".join(word.text + word.gap for word in words).rstrip()):
                windows.append(window := window._replace(words=[span for span in window.words if span[0] in at]))
                truths += [(talk, at[start]) for start, _ in window.words]
    return np.concatenate(features_of([window for window in windows if window.words])), truths


def fit(rows, truths):
    """Prints each head's AUC on a fifth of the talks, which it then isn't fitted on."""
    talks = sorted({talk for talk, _ in truths})
    held = np.array([talks.index(talk) % 5 == 0 for talk, _ in truths])
    heads = {
        "person": MLPClassifier(48, alpha=0.3, early_stopping=True, n_iter_no_change=4, random_state=0),
        "next": LogisticRegression(C=0.03, max_iter=300),
        "previous": LogisticRegression(C=0.03, max_iter=300),
    }
    for name, head in heads.items():
        known = np.array([getattr(word, name) is not None for _, word in truths])
        right = np.array([bool(getattr(word, name)) for _, word in truths])
        head.fit(rows[known & ~held], right[known & ~held])
        area = roc_auc_score(right[known & held], head.predict_proba(rows[known & held])[:, 1])
        print(f"{name}: {known.sum()} words, {right.sum()} true, AUC {area:.3f}")
    person, roles = heads["person"], [heads["next"], heads["previous"]]
    return {
        "hidden": person.coefs_[0],
        "hidden_bias": person.intercepts_[0],
        "person": person.coefs_[1],
        "person_bias": person.intercepts_[1],
        "roles": np.hstack([head.coef_.T for head in roles]),
        "roles_bias": np.hstack([head.intercept_ for head in roles]),
    }


if __name__ == "__main__":
    network = fit(*table(labelled(Path(sys.argv[1]))))
    target = Path(__file__).parents[1] / "talktree/speakers/tagger.npz"
    np.savez_compressed(target, **{name: weights.astype(np.float16) for name, weights in network.items()})
