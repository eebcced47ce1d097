"""The kinds of fact that a question can want, and the words by which a sentence shows that it holds one."""

import re

_NUMBER = r"""\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|sixty
    |seventy|eighty|ninety|hundreds?|thousands?|millions?|billions?|dozen|half|percent
    |zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf|\w+zig|\w*hundert|\w*tausend
    |dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|quince|veinte|\w+enta|treinta|cien|\w*cient[oa]s?|mil|millones)\b
    |[二两三四五六七八九十百千万亿]"""
_MONEY = r"""[$€£¥]|\b(?:dollars?|euros?|pounds?|bucks|cents?|grand|free|millions?|billions?|thousand|hundred|\d+k
    |dólares|pesos|mil|gratis|kostenlos)\b|[元块]"""
_TIME = r"""\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april
    |(?:in|of|on|by|until)\smay|may\s\d+\w*
    |june|july|august|september|october|november|december|tomorrow|yesterday|tonight|noon|o'clock|[ap]\.?m|spring|summer
    |autumn|winter|(?:19|20)\d\d|\d+(?:st|nd|rd|th)|\d+:\d\d|q[1-4]|ago|(?:next|last|this|of\sthe|\w+)\s(?:week|month|quarter|year)s?
    |montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag|januar|februar|märz|mai|juni|juli|oktober|dezember|uhr|gestern
    |woche\w*|monat\w*|jahr\w*|lunes|martes|miércoles|jueves|viernes|sábado|domingo|enero|febrero|marzo|abril|mayo|junio|julio
    |agosto|septiembre|octubre|noviembre|diciembre|mañana|ayer|semana|mes|año)\b|[年月周]|星期|[明昨今]天"""
_DURATION = r"""\b(?:second|minute|hour|day|week|month|year|decade)s?\b
    |\b(?:sekunde|minute|stunde|tag|woche|monat|jahr|minuto|hora|día|semana|mes|año)\w{0,2}\b|分钟|小时|[天周月年秒]"""
_REASON = r"""\b(?:because|since|reasons?|due\sto|so\sthat|that's\swhy|driven\sby|caused?
    |result\sof|thanks\sto|in\sorder\sto
    |weil|deshalb|deswegen|wegen|grund|denn|porque|debido|por\seso)\b|因为|由于|所以|为了"""
_NAME = r"(?-i:(?<=[a-zäöüß,]\s)[A-ZÄÖÜÁÉÍÓÚ][a-zäöüáéíóú]+)"
_PERSON = rf"{_NAME}|\b(?:i'll|i\swill|i\scan|i'm|my\sname)\b"

# For each kind: how a question asks for it, and how a sentence gives it. The first kind that fits is taken.
_KINDS = {
    kind: (re.compile(asks, re.IGNORECASE | re.VERBOSE), re.compile(gives, re.IGNORECASE | re.VERBOSE))
    for kind, asks, gives in (
        (
            "reason",
            r"^(?:why|how\scome|warum|wieso|weshalb|por\squé)\b|\bwhat\s(?:caused|drove)|\breason|为什么",
            _REASON,
        ),
        (
            "duration",
            r"\b(?:how\s(?:long|often)|wie\s(?:lange|oft)|cuánto\s(?:tiempo|dur\w+))\b|多久|多长时间",
            _DURATION,
        ),
        (
            "time",
            r"""^(?:(?:by|since|until|seit|bis|desde|hasta)\s)?(?:when|wann|cuándo)\b|什么时候|哪[天年]
            |\b(?:what|which)(?:'s|\sis|\swas)?\s(?:the\s)?(?:\w+\s)?(?:date|day|time|year|month|deadline)\b""",
            _TIME,
        ),
        (
            "money",
            r"""^(?:how\s(?:much|big|large|high)|what|was|wie\s(?:viel|hoch)|cuánto|cuál)\b.*
            \b(?:costs?|price|pay|paid|spen[dt]|charge|budget|revenues?|sales|income|kostet|preis|cuesta|precio|presupuesto)\b
            |^how\sexpensive|多少钱""",
            _MONEY,
        ),
        (
            "number",
            r"""\bhow\s(?:many|much|big|large|old|far|fast|high|heavy)\b|\b(?:percent\w*|number\sof|rate|margin|version)\b
            |\bwie\s?(?:viele?|groß|alt|hoch)\b|\bcuánt[oa]s?\b|多少|几""",
            _NUMBER,
        ),
        ("person", r"^(?:who|whom|whose|wer|quién)\b|谁", _PERSON),
        ("name", r"^(?:where|which|dónde)\b|\b(?:called|name)\b", _NAME),
    )
}
COUNTED = ("time", "duration", "money", "number")
"""The kinds that a sentence can hardly give without showing it."""


def wanted_kind(question: str) -> str | None:
    return next((kind for kind, (asks, _) in _KINDS.items() if asks.search(question)), None)


def gives(kind: str, sentence: str, question: str) -> bool:
    """Whether `sentence` holds a fact of that kind which the question doesn't already state."""
    return any(match[0].casefold() not in question.casefold() for match in _KINDS[kind][1].finditer(sentence))
