"""A language's cues and sentence frames, for titles. The defaults claim nothing, and so suit any language."""

import re
from dataclasses import dataclass
from functools import cached_property


class Cue:
    """Words that signal something, as a regular expression in which a line break stands for "|"."""

    def __init__(self, lines: str = "(?!)") -> None:
        self.source = "|".join(line.strip() for line in lines.strip().splitlines())

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """It matches whole words of text that has been through `plain`. A leading space is quick to find."""
        unspaced = max(self.source) >= "\u3040"
        return re.compile(f" ?(?:{self.source})" if unspaced else f" (?:{self.source})(?![a-zà-ÿ'])")

    def within(self, text: str) -> bool:
        return bool(self.pattern.search(plain(text)))

    def opens(self, text: str) -> bool:
        return bool(self.pattern.match(plain(text)))


def plain(text: str) -> str:
    return " " + text.lower().replace("’", "'").lstrip("¿¡")


NEVER = Cue()


@dataclass(frozen=True)
class Wording:
    fillers: str = "[Uu]h+m*|[Hh]m+|[Mm]m+"
    hedges: str = "(?!)"
    """Fillers only where commas set them apart."""
    openers: str = "ok|okay"
    """Words that start a sentence and add nothing to it."""
    doubled: tuple[str, ...] = ()
    """Words that are said twice on purpose."""
    vague: frozenset[str] = frozenset()
    """Nouns and adjectives that name no topic."""
    novel: frozenset[str] = frozenset()
    """The few vague adjectives that a title may keep."""
    articles: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    """Words that join two nouns into one phrase, as "of" does."""
    joints: frozenset[str] = frozenset()
    """Words that join two nouns more loosely."""

    small_talk: Cue = NEVER
    """Greetings, sound checks, the running of the meeting, and legal notices."""
    advert: Cue = NEVER
    dangling: Cue = NEVER
    """Openings that need the sentence before."""
    unsure: Cue = NEVER
    gist: Cue = NEVER
    """Marks a sentence that states a result, a reason or a purpose."""
    outcomes: frozenset[str] = frozenset()
    """Words that report what was settled."""
    announcement: Cue = NEVER
    """Is followed by the name of a topic."""
    heading: Cue = NEVER
    """In a sentence that announces a topic outright, is followed by nothing but its name."""
    introduction: Cue = NEVER
    """Is followed by the name of a person."""
    definition: Cue = NEVER
    """Follows a term that is about to be explained."""
    purpose: Cue = NEVER
    """Marks a sentence that says what the recording is for."""
    inquiry: Cue = NEVER
    """Opens a question that asks for an explanation."""
    pointing: Cue = NEVER
    """Words that mean something only to those present."""

    comma: str = ", "
    conjunction: str = " & "
    space: str = " "
    topics: str = "{topics}."
    question: str | None = None
    speaker_question: str | None = None
    figure_questions: tuple[tuple[str, str], ...] = ()
    """What may follow a topic that starts a sentence, and the question that such a sentence answers."""
    term_question: str | None = None
    terms_question: str | None = None
    recording: str = "{topic}."
    talk: str = "{topic}."
    conversation: str = "{topic}."
    opening: str | None = None
    closing: str | None = None

    def listed(self, items: list[str]) -> str:
        return self.conjunction.join(filter(None, [self.comma.join(items[:-1]), *items[-1:]]))
