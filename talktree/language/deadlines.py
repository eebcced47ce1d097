"""How people say when a task is due."""

import re
from functools import cache

_ENGLISH_DAY = r"""(?:(?:this|next|coming|early\ next)\s)?(?:mon|tues|wednes|thurs|fri|satur|sun)day
    (?:\s(?:morning|afternoon|evening))?
    |tomorrow(?:\s(?:morning|afternoon|evening))?|today|tonight|this\s(?:afternoon|evening)
    |(?:early\s|later\s)?(?:this|next)\s(?:week(?:end)?|month|quarter)"""
_MONTH = "(?-i:January|February|March|April|May|June|July|August|September|October|November|December)"
_DUE = {
    "en": rf"""(?:by|before|until|due(?:\son)?|no\slater\sthan)\s(?:{_ENGLISH_DAY}|noon
            |(?:the\s)?(?:end\sof\s(?:the\s|this\s|next\s)?(?:day|week|month|quarter|year|{_MONTH})|next\s(?:meeting|call))
            |(?:the\s)?(?:\w+\s(?:of\s)?)?{_MONTH}(?:\s\d\d?(?:st|nd|rd|th)?)?|the\s\d\d?(?:st|nd|rd|th))
        |(?:on\s)?(?:{_ENGLISH_DAY})|(?:with)?in\s(?:a|one|two|three|four|\d+)\s(?:day|week|month)s?
        |after\s(?:the|this)\s(?:call|meeting)|for\sthe\snext\s(?:meeting|call)""",
    "de": r"""(?:bis\s(?:zum\s)?|am\s)(?:(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|\d\d?\.\s\w+
        |ende\s(?:der\s|des\s)?\w+)
        |(?:bis\s)?(?:(?:über)?morgen|heute|(?:nächste|diese)\swoche)""",
    "es": r"""(?:antes\sdel|para\sel|el)\s(?:lunes|martes|miércoles|jueves|viernes|sábado|domingo|\d\d?\sde\s\w+)
        |(?<!la\s)mañana|hoy|esta\ssemana|la\s(?:próxima\ssemana|semana\sque\sviene)""",
    "fr": r"""(?:(?:avant|d'ici|pour)\s)?(?:(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|demain|aujourd'hui
        |cette\ssemaine|la\ssemaine\sprochaine)""",
    "zh": r"(?:[下本这]?(?:周|星期)[一二三四五六日天]|[今明后]天|下周|月底|\d+月\d+[日号])(?:之?前)?",
}


@cache
def _pattern(language: str) -> re.Pattern[str]:
    edge = "" if language == "zh" else r"\b"
    return re.compile(f"{edge}(?:{_DUE.get(language, '(?!)')}){edge}(?!['’]s)", re.IGNORECASE | re.VERBOSE)


def deadline_in(text: str, language: str) -> str:
    """The last words in `text` that name a day or a time limit, or nothing."""
    return "".join(_pattern(language).findall(text)[-1:])
