"""Requests for the whole: a summary, chapters, decisions, and what can be asked."""

from talktree.agent.rules.intents import Intents, Words
from talktree.agent.rules.phrases import GIVE, IT, KIND, NUMBER, PART, SUMMARISE, SUMMARY, THEY, number
from talktree.tools.catalog import Call, call
from talktree.tools.workspace import Workspace

OVERVIEWS = Intents()
_DIVIDE = rf"(?:{SUMMARISE}|split|divide|break|cut|chop|chapteri[sz]e|organi[sz]e)(?: {IT})?(?: down| up)?"

OVERVIEWS.always(
    call("guide"), r"help|hi|hello|hey|thanks|thank you|what can (?:you do|i ask(?: you)?)|how does this work"
)
OVERVIEWS.always(
    call("details"),
    rf"how long (?:is|was) (?:the|this) {KIND}|how long did (?:the|this) {KIND} last",
    rf"when was (?:{IT} recorded|this {KIND}(?: held)?)|what(?:'s| is| was) the (?:length|date) of this {KIND}",
)


@OVERVIEWS.on(
    rf"(?:{_DIVIDE} (?:in|into|as|with|to) |{GIVE}|in |try |make (?:it|that) )(?:about |only |just )?"
    rf"(?P<count>(?!1\b|one\b){NUMBER})[ -](?:\w+ )?(?:{PART}|point|bullet|sentence|paragraph|takeaway)s?"
    rf"(?: {SUMMARY}| instead| for youtube)?"
)
def so_many(words: Words, _: Workspace) -> Call:
    return call("chapters", count=number(words["count"]))


@OVERVIEWS.on(rf"(?:{SUMMARISE}(?: {IT})? |{GIVE}chapters )?(?:in |at |to )?(?:depth|level) (?P<depth>{NUMBER})")
def _so_deep(words: Words, _: Workspace) -> Call:
    return call("chapters", depth=number(words["depth"]))


OVERVIEWS.always(
    call("chapters"),
    rf"{GIVE}(?:main |key )?(?:chapters|sections|topics|themes|agenda|outline|structure|table of contents|timeline)"
    r"(?: covered| discussed)?",
    r"(?:what|which) (?:topics|chapters|subjects) (?:\w+ ){0,3}(?:cover|discuss|have|there|talk)\w*(?: about)?",
    rf"{_DIVIDE} (?:(?:in|into|by|per) {PART}s?|{PART} by {PART}|in (?:more |full )?(?:detail|depth))",
    rf"{GIVE}(?:more )?(?:detailed|long|longer|full|thorough|in-depth) {SUMMARY}",
    rf"(?:outline|walk me through) {IT}",
)
OVERVIEWS.always(
    call("summary", brief=True),
    rf"(?:{SUMMARISE}(?: {IT})? )?(?:in (?:one|1|a)(?: single)? (?:sentence|line)|briefly)",
    rf"{GIVE}one[- ](?:line|sentence) summary",
)
OVERVIEWS.always(
    call("summary"),
    rf"(?:briefly |quickly )?{SUMMARISE}(?: {IT}| what happened)?(?: for me| in (?:one|1|a|a few|\d+) \w+)?",
    rf"what(?:'s| is| was| are| were)?(?: {IT}| these| they| the(?:se)? {KIND}s)?(?: all| mainly)? about",
    rf"what(?:'s| is| was)(?: in)? {IT}",
    r"what (?:happen(?:ed|s)|did i miss|(?:was|is) (?:discussed|covered|said|talked about))",
    rf"what (?:do|did|does|are|were) (?:{THEY}|{IT}) (?:mainly )?(?:discuss|cover|talk\w* about)(?:ing)?",
    rf"(?:catch|fill) me (?:up|in)(?: on {IT})?",
    rf"(?:describe|explain|tell me about) {IT}",
    rf"{GIVE}(?:main )?(?:topic|subject|purpose)",
    rf"{GIVE}(?:my )?{KIND}s|(?:what|which|how many) {KIND}s (?:are there|do (?:i|we|you) have)",
)
OVERVIEWS.always(
    call("outcomes", kind="decisions"),
    rf"(?:{GIVE}|summari[sz]e the )(?:main |key |final )?(?:decisions|outcomes|conclusions)"
    r"(?: (?:that )?(?:were )?(?:made|taken|reached))?",
    r"(?:what|which) decisions (?:\w+ ){1,3}(?:made|make|taken?|reach(?:ed)?)",
    r"(?:what|was anything) (?:was |got |has been )?(?:decided|agreed)(?: on)?",
    rf"what (?:did|have) {THEY} (?:decide|agree)d?(?: on| to)?",
)
OVERVIEWS.always(
    call("read"),
    r"what (?:was|is|did(?: \w+){1,2}) just (?:said|say|discussed)|what just happened",
    r"what(?:'s| is) (?:being said|happening)(?: (?:right )?now| here)?",
    r"what are they (?:talking about|discussing) (?:(?:right )?now|here)",
    r"(?:explain|repeat|summari[sz]e) (?:this (?:part|bit|moment)|what was just said)",
)
