"""Make a spoken sentence fit to read. Words are only left out, never added or changed."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from talktree.language.wording_by_language import wording_of
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Timeline, escape_placeholders
from talktree.transcript.words import WORD

SOUND = re.compile(
    r"\[[^\]\n]{0,30}\]|<[a-z_ ]{1,20}>|\( [^)\n]{1,40} \):?|（[^\W\d_a-zA-Z]{1,8}[声乐]）|>>|♪"
    r"|\((?i:[\w' ]{0,20}(?:laugh|applau|music|audible|crosstalk|whoosh|sigh|cough|chuckl|silence|noise)[\w ]{0,20})\)"
)
_SPELLED = re.compile(r"\b(?:[A-Z]_){2,}")
_UNSPACED = r"[^\x00-\u2fff\uac00-\ud7ff]"
_LOOSE = re.compile(rf" (?:(?=[,.?!;:%](?: |$)|['’](?:s|m|re|ve|ll|d)\b)|(?<={_UNSPACED} )(?={_UNSPACED}))")
_BROKEN_OFF = re.compile(r"(?<![\w-])([^\W\d]+)- (?=(?i:\1))|(?<![\w'’.-])([b-hj-z]|th|wh|sh) (?=\2)")
_STUTTER = re.compile(
    r"(?<![\w'’-])([^\W\d][\w'’]*+(?: [^\W\d][\w'’]*+){0,3})(?:(?:,| -|-|\.\.\.)? \1(?![\w'’-]))+", re.I
)
_PAUSES = str.maketrans(",.?!;:-", " " * 7)
_STRAY = re.compile(
    r"^\" (?=[^\"]*$)|^[\s,;:.…，、–—-]+(?![\d])"
    r"|(?<![\s,;:，、–—-])[\s,;:，、–—-]++(?=[.?!。？！]*+$)|,(?=,)"
)


def tidy(text: str, language: str) -> str:
    """A spoken sentence without its fillers and stutters, for display."""
    clean = _SPELLED.sub(lambda letters: letters[0].replace("_", ""), without_fillers(text, language))
    clean = _BROKEN_OFF.sub("", clean)
    if _may_stutter(clean):
        clean = _STUTTER.sub(lambda match: _once(match, language), clean)
    clean = _STRAY.sub("", _patterns(language)[1].sub("", _STRAY.sub("", clean)))
    return capitalised(clean) if WORD.search(clean) else text.strip()


def without_fillers(text: str, language: str) -> str:
    clean = _LOOSE.sub("", " ".join(SOUND.sub(" ", text).split()))
    clean, removed = _patterns(language)[0].subn(" ", clean)
    return _LOOSE.sub("", " ".join(clean.split())) if removed else clean


def stored_words(timeline: Timeline, number: int) -> str:
    """A tidied sentence, fit to stand in text that has placeholders."""
    return escape_placeholders(tidy(timeline.sentences[number].text, timeline.language))


def attributed(timeline: Timeline, number: int) -> str:
    """A tidied sentence after its speaker's placeholder, unless only one person speaks."""
    text = stored_words(timeline, number)
    speaker = timeline.placeholder(number) if len(timeline.labels) > 1 else None
    return f"{speaker}: {text}" if speaker else text


def with_placeholders(text: str, shown: Sequence[str]) -> str:
    """`text` with a placeholder for each speaker's name. `shown` has the names in the order of the labels."""
    # A name such as "will" or "A" may be an ordinary word, so only its capitalised form counts, or none.
    forms = ((form, at) for at, name in enumerate(shown, 1) for form in (name, name[:1].upper() + name[1:]))
    numbers = {form: at for form, at in reversed(list(forms)) if len(form) > 1 and (not form.islower() or " " in form)}
    pattern = rf"(?<![\w@\u2060])(?:{'|'.join(map(re.escape, sorted(numbers, key=len, reverse=True)))})(?!\w)"
    return re.sub(pattern, lambda name: f"@S{numbers[name[0]]}", text) if numbers else text


def capitalised(text: str) -> str:
    """`text` with a capital first letter, unless its first word has a casing of its own, as "iPhone" has."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].partition("-")[0].islower() else text


def _may_stutter(text: str) -> bool:
    """A quick look for a word said twice in a row, or two said twice."""
    pairs = list(pairwise(text.lower().translate(_PAUSES).split()))
    return len(set(pairs)) < len(pairs) or any(first == second for first, second in pairs)


def _once(match: re.Match[str], language: str) -> str:
    """After a comma, a content word may end one clause and start the next: "run it through lint, lint will tell"."""
    said, before = match[1], match.string[max(0, match.start() - 40) : match.start()].split()
    new_clause = "," in match[0] and len(before) > 1 and terms(said.split()[-1], language)
    subject = new_clause and match[0].count(",") == 1 and match.string.startswith(" ", match.end())
    return match[0] if subject or said.lower() in wording_of(language).doubled else said


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    words = wording_of(language)
    # A hedge such as "like" is a filler only where commas set it apart.
    fillers = (
        rf"(?:, )?(?<![a-zà-ÿ0-9'’-])(?:{words.fillers})(?![a-zà-ÿ0-9'’-])[,，]?|(?:^|,)(?: ?(?:{words.hedges})[,，])+"
    )
    return re.compile(fillers), re.compile(rf"^(?:(?:{words.openers})[,，. ]+)+", re.I)
