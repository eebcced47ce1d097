"""What a question asks about, apart from the words that frame it, and what kind of answer it wants."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from talktree.retrieval.answer_kinds import wanted_kind

_SPEAK = r"""(?:say|says|said|saying|think|thinks|thought|discuss\w*|talk\w*|speak|spoke|mention\w*|tell|told|feel|felt
    |explain\w*|suggest\w*|propos\w+|recommend\w*|decided?|agreed?|conclud\w+|comment\w*|respond\w*|answer\w*|repl\w+
    |cover\w*|elaborate|describe|present|argue|debate|learn|ask\w*|bring\sup|brought\sup|comes?\sup|came\sup|share|note)"""
_SPEECH = r"""(?:discussions?|conversations?|debates?|talk|opinions?|views?|thoughts?|ideas?|comments?|take|stance
    |presentations?|suggestions?|proposals?|decisions?|conclusions?|points?|remarks?|attitudes?|mentions?|part|summary)"""
_ABOUT = r"(?:about|on|of|regarding|concerning|towards?|around|over|with\sregard\sto|in\sterms\sof)"
_WHO = r"(?:\S+\s){0,7}?"
_FRAMES = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        rf"^(?:take\sme|jump|go|skip|show\sme|find|play)\s(?:to\s)?(?:the\s\w+\s)?(?:where|when)\s{_WHO}{_SPEAK}\s(?:{_ABOUT}\s)?(.+)",
        rf"^(?:which|what|in\swhich)\s(?:meeting|recording|call|episode|lecture|video|talk)s?\s{_WHO}(?:{_SPEAK}|(?:are|were|is|was)(?=\sabout))\s(?:{_ABOUT}\s)?(.+)",
        rf"^(?:what|how|where|when|who|did|do|does|was|were|is|has|have)(?:'s)?\s{_WHO}{_SPEAK}\s(?:(?:me|us|anything|something)\s)?{_ABOUT}\s(.+)",
        rf"^(?:where|when|who|did|do|does)\s{_WHO}(?:discuss|mention|cover|bring\sup|brought\sup)(?:e?[sd])?\s(.+)",
        r"^(?:where|when|was|is|were|are|did|does)\s(?:(?:was|is|were|are|did|does)\s)?(.+?)\s(?:ever\s)?(?:discussed|mentioned|covered|come\sup)$",
        rf"^(?:summari[sz]e|describe|explain|give|what(?:'s|\s(?:is|was|are|were))|(?:is|was|were)\sthere)\s{_WHO}{_SPEECH}\s{_ABOUT}\s(.+)",
        rf"^(?:summari[sz]e\s)?what\s{_WHO}{_SPEAK}\s{_ABOUT}\s(.+)",
        rf"^(?:summari[sz]e|recap|describe|explain|tell\s(?:me|us)(?:\smore)?\s{_ABOUT}|(?:and\s)?(?:what|how|anything)\sabout|take\sme\sto|jump\sto|search\sfor|find)\s(.+)",
        r"^(?:was|wo|wann|wie|wird|wurde)\s(?:\S+\s){0,5}?(?:über|zum\sThema)\s(.+?)\s(?:gesagt|gesprochen|besprochen|diskutiert|erzählt|geredet)$",
        r"^(?:was|wo|wie)\s(?:sag|denk|mein|h[äa]lt|erzähl|sprech|sprich|red|geht)\w*\s(?:\S+\s){0,3}?(?:über|zum\sThema|zu[mr]?|von|vom|um)\s(.+)",
        r"^(?:qué|dónde|cuándo|se)\s(?:\S+\s){0,2}?(?:dij|dic|opin|piens|habl|coment|discut)\w*\s(?:\S+\s){0,3}?(?:sobre|acerca\sdel?|del?)\s(.+)",
        r"^.{0,8}?关于(.+?)[,，]?(?:他们|她们|他|她)?(?:都)?(?:说|讲|谈|讨论)了?些?什么$",
        r"^.{0,8}?(?:谈到|提到|讲到|讨论|总结一下|介绍一下)了?(.{2,}?)了?吗?$",
    )
]
_POLITE = re.compile(r"^(?:(?:please|can you|could you|would you|do you know|i want to know)[\s,]+)+", re.IGNORECASE)
_SETTING = re.compile(
    rf"""[\s,]+(?:(?:when|while)\s(?:\S+\s){{0,3}}?(?:discuss\w*|talk\w*|present\w*|speaking|it\s(?:comes|came)\sto)
    |(?:in|during)\s(?:the|their|his|her)\s(?:discussion|presentation))\s(?:{_ABOUT}\s)?""",
    re.IGNORECASE | re.VERBOSE,
)
_PLACE = re.compile(
    r"\s(?:in|during|on|at) (?:the|this|that) (?:meeting|recording|call|episode|video|lecture|podcast|talk)$", re.I
)
_MARKS = ' ?？¿!！.。,:;"“”'


class Query(NamedTuple):
    """From "What did Ann say about the price when discussing the launch?": "the price", in "the launch"."""

    topic: str
    setting: str
    broad: bool
    """Whether it asks for what was said on a topic, rather than for one fact."""
    kind: str | None
    """The kind of fact that it wants, such as a time or an amount."""

    @property
    def text(self) -> str:
        return f"{self.topic}, {self.setting}" if self.setting else self.topic


def topic_of(question: str) -> str:
    """The question without its framing words."""
    return parse(question).text


def parse(question: str, names: Sequence[tuple[int, int]] = ()) -> Query:
    """`names` are the places in `question` that name a speaker, who is searched for by voice and not as a word."""
    for start, end in sorted(names, reverse=True):
        question = question[:start] + "they" + re.sub(r"^[’'] ?s\b", "", question[end:])
    text = _PLACE.sub("", _POLITE.sub("", " ".join(question.replace("’", "'").split()).strip(_MARKS)))
    asked, setting = [*_SETTING.split(text, maxsplit=1), ""][:2]
    for frame in _FRAMES:
        if match := frame.match(asked):
            return Query(match[1].strip(_MARKS), setting, True, None)
    return Query(asked, setting, bool(setting), wanted_kind(asked))
