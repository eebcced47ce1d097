"""What a question asks about, apart from the words that frame it, and what kind of answer it wants."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from talktree.retrieval.answer_kinds import wanted_kind

_SPEAK = r"""(?:say|says|said|saying|think|thinks|thought|discuss\w*|talk\w*|speak|spoke|mention\w*|tell|told|feel|felt
    |explain\w*|suggest\w*|propos\w+|recommend\w*|decided?|agreed?|conclud\w+|comment\w*|respond\w*|answer\w*|repl\w+
    |cover\w*|elaborate|describe|present|argue|debate|learn|ask\w*|bring\sup|brought\sup|comes?\sup|came\sup|share|note
    |state)"""
_SPEECH = r"""(?:discussions?|conversations?|debates?|talk|opinions?|views?|thoughts?|ideas?|comments?|take|stance
    |presentations?|suggestions?|proposals?|decisions?|conclusions?|points?|remarks?|attitudes?|mentions?|part|summary)"""
_ABOUT = r"(?:about|on|of|regarding|concerning|towards?|around|over|with\sregard\sto|in\sterms\sof)"
_WHO = r"(?P<who>(?:\S+\s){0,7}?)"
_TOPIC = r"(?P<topic>.+?)"
_RECORDING = r"(?:meeting|recording|call|episode|lecture|video|podcast|talk)"
_FRAMES = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        rf"""(?:take\sme|jump|go|skip|show\sme|find|play)\s(?:to\s)?(?:the\s\w+\s)?(?:where|when)\s
        {_WHO}{_SPEAK}\s(?:{_ABOUT}\s)?{_TOPIC}""",
        rf"""(?:which|what|in\swhich)\s{_RECORDING}s?\s{_WHO}(?:{_SPEAK}|(?:are|were|is|was)(?=\sabout))\s
        (?:{_ABOUT}\s)?{_TOPIC}""",
        rf"""(?:(?:summari[sz]e\s)?what|how|where|when|who|did|do|does|was|were|is|has|have)(?:'s)?\s
        {_WHO}{_SPEAK}\s(?:(?:me|us|anything|something)\s)?{_ABOUT}\s{_TOPIC}""",
        rf"(?:where|when|who|did|do|does)\s{_WHO}(?:discuss|mention|cover|bring\sup|brought\sup)(?:e?[sd])?\s{_TOPIC}",
        rf"""(?:where|when|was|is|were|are|did|does)\s(?:(?:was|is|were|are|did|does)\s)?{_TOPIC}\s(?:ever\s)?
        (?:discussed|mentioned|covered|come\sup)""",
        rf"""(?:summari[sz]e|describe|explain|give|what(?:'s|\s(?:is|was|are|were))|(?:is|was|were)\sthere)\s
        {_WHO}{_SPEECH}\s{_ABOUT}\s{_TOPIC}""",
        rf"""(?:summari[sz]e|recap|describe|explain|tell\s(?:me|us)(?:\smore)?\s{_ABOUT}|take\sme\sto|jump\sto
        |(?:and\s)?(?:what|how|anything)\sabout|search\sfor|find)\s{_TOPIC}""",
        rf"""(?:was|wo|wann|wie|wird|wurde)\s{_WHO}(?:über|zum\sThema)\s{_TOPIC}\s
        (?:gesagt|gesprochen|besprochen|diskutiert|erzählt|geredet)""",
        rf"""(?:was|wo|wie)\s(?:sag|denk|mein|h[äa]lt|erzähl|sprech|sprich|red|geht)\w*\s
        {_WHO}(?:über|zum\sThema|zu[mr]?|von|vom|um)\s{_TOPIC}""",
        rf"""(?:qué|dónde|cuándo|se)\s(?:\S+\s){{0,2}}?(?:dij|dic|opin|piens|habl|coment|discut)\w*\s
        {_WHO}(?:sobre|acerca\sdel?|del?)\s{_TOPIC}""",
        rf".{{0,8}}?关于{_TOPIC}[,，]?(?:他们|她们|他|她)?都?(?:说|讲|谈|讨论)了?些?什么",
        r".{0,8}?(?:谈到|提到|讲到|讨论|总结一下|介绍一下)了?(?P<topic>.{2,}?)了?吗?",
    )
]
_POLITE = re.compile(r"^(?:(?:please|can you|could you|would you|do you know|i want to know)[\s,]+)+", re.IGNORECASE)
_WHILE = rf"""(?:(?:when|while)\s(?:\S+\s){{0,3}}?
    (?:discuss(?:ing|ed)|talk(?:ing|ed)|present(?:ing|ed)|speaking|evaluating|introducing|giving|it\s(?:comes|came)\sto)
    |(?:in|during)\s(?:the|their|his|her)\s(?:discussion|presentation))\s(?:{_ABOUT}\s)?"""
_SETTINGS = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (rf"{_WHILE}(?P<setting>[^,]+),\s(?P<asked>.+)", rf"(?P<asked>.+?),?\s{_WHILE}(?P<setting>.+)")
]
_PLACE = re.compile(rf"\s(?:in|during|on|at) (?:the|this|that) {_RECORDING}$", re.IGNORECASE)
_ASKING = re.compile(r"(?i)\b(?:ask(?:s|ed)?(?! for)|questions?|inquir\w+|(?:ge)?frag\w+|pregunt\w+)\b|提问|问了")
_MARKS = ' ?？¿!！.。,:;"“”'
_LONGEST = 600
"""In characters. The embedder reads little more, and a pasted page must not stall the patterns."""
_STAND_INS = {"en": ("they", "their"), "de": ("sie", "ihr"), "es": ("él", "su"), "zh": ("他", "他的")}


class Query(NamedTuple):
    """From "What did Ann say about the price when discussing the launch?": "the price", in "the launch"."""

    topic: str
    setting: str
    broad: bool
    """Whether it asks for what was said on a topic, rather than for one fact."""
    kind: str | None
    """The kind of fact that it wants, such as a time or an amount."""
    who: str = ""
    """The words for whoever is to have said it."""
    frame: str = ""
    """The words before the topic."""

    @property
    def asked(self) -> str:
        return self.frame + self.topic

    @property
    def wants_question(self) -> bool:
        return bool(_ASKING.search(self.asked))

    @property
    def text(self) -> str:
        return f"{self.topic}, {self.setting}" if self.setting else self.topic


def topic_of(question: str) -> str:
    """The question without its framing words."""
    return parse(question).text


def without_names(question: str, names: Sequence[tuple[int, int]], language: str) -> str:
    """`names` are the places in `question` that name a speaker, who is searched for by voice and not as a word."""
    plain, possessive = _STAND_INS.get(language, ("", ""))
    for start, end in sorted(names, reverse=True):
        owns = question[start:end].endswith(("'s", "’s", "'", "’"))
        before = re.sub(r"(?i)\bthe $", "", question[:start])
        question = before + (possessive if owns else plain) + question[end:]
    return question


def parse(question: str) -> Query:
    text = " ".join(question.replace("’", "'").split())[:_LONGEST]
    asked, setting = _PLACE.sub("", _POLITE.sub("", text.strip(_MARKS))), ""
    if parts := _first_match(_SETTINGS, asked):
        asked, setting = parts["asked"], parts["setting"]
    if framed := _first_match(_FRAMES, asked):
        who, frame = framed.groupdict().get("who", ""), asked[: framed.start("topic")]
        return Query(framed["topic"].strip(_MARKS), setting, True, None, who, frame)
    return Query(asked, setting, bool(setting), wanted_kind(asked))


def _first_match(patterns: Sequence[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)
