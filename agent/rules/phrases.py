"""The pieces that the planner's patterns are made of."""

import re
from functools import cache

KIND = (
    r"(?:meeting|recording|call|episode|video|lecture|podcast|talk|transcript|conversation|interview|discussion"
    r"|session|file|audio|webinar|stand-?up|class|show)"
)
IT = rf"(?:it|this|that|everything|all of (?:it|this)|(?:the|this|that|today's) (?:whole |entire )?(?:{KIND}|thing))"
PART = r"(?:chapter|section|part|topic|segment)"
THEY = r"(?:they|we|you|s?he|people|(?:the )?(?:team|group|speakers?))"
WHO = r"(?P<who>(?:\S+ ){0,3}?\S+?)"
GIVE = (
    r"(?:(?:give|show|tell|get|send|write|make|create|generate|provide|list|name|what(?:'s| is| are| were| was)"
    r"|i(?: want| need|'d like)|(?:are|were|was|is) there)(?: me| us)? )?(?:(?:all|a list) (?:of )?)?"
    r"(?:an? |the |any |some )?"
)
SUMMARY = r"(?:summary|overview|recap|gist|tl;?dr|rundown|synopsis|takeaways|highlights|points|notes|minutes|ideas?)"
SUMMARISE = (
    rf"(?:summari[sz]e|sum(?: it)? up|recap|{GIVE}(?:(?:short|brief|quick|main|key|general) )*{SUMMARY}(?: of)?)"
)
DEEPER = (
    r"(?:(?:go|dig|dive|drill) (?:deeper|further|down|into(?: more)? detail)|zoom in|expand|elaborate|deeper"
    r"|(?:(?:tell|give|show) me |say )?(?:some |a bit )?more(?: details?)?|(?:in )?(?:more )?details?|break down)"
)
_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
NUMBER = rf"(?:\d{{1,6}}|(?:{'|'.join(_CARDINALS)})\b)"
ORDINAL = rf"(?:\d{{1,4}}(?:st|nd|rd|th)|{'|'.join(_ORDINALS)})\b"


def number(word: str) -> int:
    """The value of a `NUMBER` or an `ORDINAL`."""
    for words in (_CARDINALS, _ORDINALS):
        if word.lower() in words:
            return words.index(word.lower()) + 1
    return int(re.sub(r"\D", "", word))


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def without(text: str, match: re.Match[str]) -> str:
    return " ".join(f"{text[: match.start()]} {text[match.end() :]}".split()).strip(" ,")
