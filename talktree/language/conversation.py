"""Turns of phrase that show what a sentence does in a conversation, in English, German, Spanish and Chinese."""

import re

_OPENING = (
    r"^\W*(?:(?:and|um|uh|oh|well|yeah|yes|okay|ok|right|hmm|mm|i\smean|und|ja|also|ähm?|naja|y|pues|bueno|sí)\b\W+)*"
)


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("'", "['’]"), re.IGNORECASE | re.VERBOSE)


GIVES_REASON = _cue(
    r"""\b(?:because|(?<=')cause|cuz|since\s(?:it's|we're|they're|there's|we\sdon't)|reasons?\s(?:is|was|are|being|for|why|we|i)
    |due\sto|owing\sto|so\sthat|driven\sby|caused\sby|result\sof|thanks\sto|attribut\w+\sto|in\sorder\sto|otherwise
    |weil|wegen|aufgrund|der\sgrund|(?<=,\s)(?:denn|damit|da)|porque|debido\sa|ya\sque|puesto\sque|para\sque)\b|因为|由于|为了|原因"""
)
DRAWS_CONCLUSION = _cue(
    rf"""{_OPENING}(?:(?:so|therefore|hence|as\sa\sresult|for\sth(?:at|is)\sreason|(?:that's|that\sis|which\sis|this\sis)\swhy
    |deshalb|deswegen|daher|darum|por\seso|así\sque|por\slo\stanto)\b|所以|因此)"""
)
ASKS_WHY = _cue(r"\b(?:why(?!\s(?:don't|not))|how\scome|warum|wieso|weshalb|por\squé)\b|为什么")
OBJECTS = _cue(
    r"""\b(?:i\s(?:\w+\s)?(?:disagree|don't\sagree|do\snot\sagree|can't\sagree|object\sto|doubt\s(?:that|it|we))
    |i(?:'m|\sam)\s(?:\w+\s)?(?:against|opposed|not\sconvinced|s[ck]eptical|not\sso\ssure)|i'd\s(?:push\sback|rather\snot)
    |(?:that's|that\sis)\s(?:\w+\s)?(?:wrong|not\s(?:true|right|correct|fair|realistic)|a\s(?:bad\sidea|mistake))
    |i\sdon't\sthink\s(?:so|we\sshould|that's\s(?:a\sgood|true|right))|on\sthe\scontrary|beg\sto\sdiffer
    |sehe\sich\s(?:\w+\s)?anders|stimmt\s(?:so\s)?nicht|bin\s(?:ich\s)?dagegen|(?:glaube|finde)\sich\snicht|widersprechen
    |no\sestoy\sde\sacuerdo|no\slo\screo|me\sopongo|no\ses\s(?:verdad|cierto))\b|不同意|我反对|不对"""
)
DOUBTS = _cue(
    rf"""{_OPENING}(?:(?:no\W+but|but\s(?:then|that|we\scan't|it's\snot|if)|nein\W+aber|no\W+pero)\b|但是|可是)
    |\b(?:i\sdon't\s(?:think|like|see|want)\s(?:that|it|this|we|how|why)|i(?:'m|\sam)\s(?:\w+\s)?(?:worried|concerned)
    |i'm\snot\ssure\s(?:that|we|about)|(?:that's|it's|that\sis|that\swould\sbe)\s(?:\w+\s){{0,2}}too\s\w+|(?:won't|wouldn't)\swork
    |i'd\s(?:rather|prefer)|the\sproblem\s(?:with\sthat\s)?is|ich\s(?:glaube|finde)\snicht|no\screo\sque|me\spreocupa)\b|我担心"""
)
AGREES = _cue(
    r"""(?<!n't\s)(?<!not\s)(?<!no\sestoy\s)\b(?:agreed?|exactly|absolutely|you're\sright|good\s(?:point|idea)|either|neither
    |genau|de\sacuerdo)\b|\bdon't\sdisagree"""
)
LEANS_BACK = _cue(
    rf"""{_OPENING}(?:(?:so|but|now|aber|pero)\W+)?
    (?:(?:it|that|this(?!\s(?:quarter|year|week|month|morning))|these|those|they|he|she|which|because|otherwise|of\s(?:these|those)|as\ssuch
    |i(?:'ll|\swill|\scan)\s(?:do|take)\s(?:that|it)|das|dafür|deshalb|weil|eso|esto|porque)\b|[这它那])"""
)
GIVES_EXAMPLE = _cue(
    r"""\b(?:examples?|for\sinstance|such\sas|e\.g|case\sin\spoint|imagine|suppose|let's\ssay(?!\s\d)|(?:things|stuff)\slike
    |beispiel\w*|z\.\s?b|ejemplos?|exemples?)\b|比如|例如|举个?例"""
)
YOU = frozenset("you your du dich dir ihr sie tú te puedes usted tu vous".split())
AGREEING = frozenset("agre confirm accept approv support second volunt".split())
"""English stems by which a claim says that someone took up another's words."""
