"""The words that frame a question, as against those that say what it is about. They don't choose a tool."""

import re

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
FRAMES = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        rf"""(?:take\sme|jump|go|skip|show\sme|find|play)\s(?:to\s)?(?:the\s\w+\s)?(?:where|when)\s
        {_WHO}{_SPEAK}\s(?:{_ABOUT}\s)?{_TOPIC}""",
        rf"""(?:what(?:'s|\s(?:is|was|are))\s)?(?:the\s)?(?:latest|newest|most\srecent|last\sword)\s
        (?:(?:news|word|status|updates?|thinking)\s)?(?:{_ABOUT}|with|for)\s{_TOPIC}""",
        rf"""how\s(?:did|has|have|does|do)\s(?:(?:the|their)\s(?:{_SPEECH}|plans?|thinking)\s(?:{_ABOUT}|for)\s)?{_TOPIC}\s
        (?:chang|evolv|develop|progress|shift)e?d?(?:\s(?:over|across|between|from|since|through)\s.+)?""",
        rf"""(?:find|list|show|search)\s(?:me\s)?(?:all|every|the)\s(?:the\s|my\s)?{_RECORDING}s?\s
        (?:{_ABOUT}|for|(?:that\s|where\s)?{_WHO}{_SPEAK}(?:\s{_ABOUT})?)\s{_TOPIC}""",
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
POLITE = re.compile(r"^(?:(?:please|can you|could you|would you|do you know|i want to know)[\s,]+)+", re.IGNORECASE)
_WHILE = rf"""(?:(?:when|while)\s(?:\S+\s){{0,3}}?
    (?:discuss(?:ing|ed)|talk(?:ing|ed)|present(?:ing|ed)|speaking|evaluating|introducing|giving|it\s(?:comes|came)\sto)
    |(?:in|during)\s(?:the|their|his|her)\s(?:discussion|presentation))\s(?:{_ABOUT}\s)?"""
SETTINGS = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (rf"{_WHILE}(?P<setting>[^,]+),\s(?P<asked>.+)", rf"(?P<asked>.+?),?\s{_WHILE}(?P<setting>.+)")
]
PLACE = re.compile(rf"\s(?:in|during|on|at) (?:the|this|that) {_RECORDING}$", re.IGNORECASE)
ASKING = re.compile(r"(?i)\b(?:ask(?:s|ed)?(?! for)|questions?|inquir\w+|(?:ge)?frag\w+|pregunt\w+)\b|提问|问了")
STAND_INS = {"en": ("they", "their"), "de": ("sie", "ihr"), "es": ("él", "su"), "zh": ("他", "他的")}
# Words that usually frame a question, but can be its subject: "When is the next meeting?"
FRAMING = {
    "en": """discuss discussion talk mention summarize summarise summary explain describe tell told thought opinion view
    idea suggest suggestion propose proposal recommend decide decision agree agreement disagree conclude conclusion
    comment respond response answer ask question team teammate group groupmate member meeting people speaker participant
    guest host episode podcast recording video lecture call presentation present topic issue according regarding towards
    concerning main key specific possible potential different various related happen happened make made use used need
    want give take reason way many long big large exactly currently new plan point detail final finally attitude aspect
    expect status update date session cover touch deal bring come came find list show search often history timeline
    trace track latest newest recent news stand change evolve shift across""",
    "de": """sagen sagt gesagt besprochen sprechen gesprochen erzählt erwähnt diskutiert meinung thema folge welche
    welcher welches welchen warum wieso weshalb wann wer wo wofür womit woher viele viel lange heißt gibt hoch sitzung
    besprechung ging verändert entwickelt""",
    "es": """dijo dice dijeron habla hablaron menciona opina tema reunión cuál cuáles cuándo cuánto cuánta cuántos
    cuántas dónde quién quiénes cómo qué habló""",
    "fr": "quel quelle quelles quels réunion parle parlent dit quand pourquoi comment",
    "zh": "什么 怎么 怎样 怎么样 如何 为什么 哪些 哪个 哪里 多少 是否 视频 讨论 提到 时候 什么时候 有没有 几个",
}
WHICH_RECORDINGS = re.compile(rf"(?i)^(?:in )?(?:which|what|(?:find|list|show) (?:all|the)) {_RECORDING}s\b")
ALTERNATIVE = re.compile(r"(?i),? (?:or|oder|ou) |[,;] |[、，]|或者?")
ASKS_FOR_MORE = re.compile(
    r"(?i)^(?:list|name|give|show)\b|\b(?:all|every|each|why)\b|\bhow (?:do|did|does|would|can|is)\b"
)
"""A few words can't answer a request for a list, a reason or a method."""
ASKS_FOR_NUMBER = re.compile(r"(?i)^when\b|\bhow (?:much|many|long|big|old)\b|\b(?:price|cost)\b")
LATEST = re.compile(
    r"(?i)\b(?:latest|newest|recent(?:ly)?|last word|current(?:ly)?|now|neueste\w*|aktuell\w*|últim[oa]s?)\b|最新"
)
CHANGE = re.compile(
    r"(?i)\b(?:how|what)\b.*\b(?:chang|evolv|develop|progress|shift)e?d?\b|\b(?:over time|history|timeline)\b"
    r"|(?:ge|ver)ändert|entwickelt|cambi(?:ó|ado)|evolucion|变化"
)
ARTICLE = re.compile(r"(?i)\b(?:the|our|der|die|das|el|la|los|las|le|les)\b")
BACK_REFERENCE = re.compile(
    r"(?i)\b(?:it|its|them)\b|\b(?:that|this|those|these)(?=\W*$| (?:one|be|is|was|cost|take|happen|mean|due|work)\b)"
    r"|(?<=\b(?:are|ere) )they\b|\b(?:das(?=\W*$)|dafür|davon|dazu|eso|esto|ello)\b|它|这个|那个"
)
"""A pronoun that may stand for the last question's subject."""
