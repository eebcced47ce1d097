"""Searches that want something other than an answer: a moment, or the recordings that discuss a topic."""

from talktree.agent.rules.intents import Intents, Words
from talktree.agent.rules.people import speaker
from talktree.agent.rules.phrases import GIVE, KIND, THEY, WHO
from talktree.tools.catalog import Call, call
from talktree.tools.workspace import Workspace

SEARCHES = Intents()


@SEARCHES.on(
    r"(?:take me|jump|go|skip|bring me) to .+|(?:play|show me|find) (?:the \w+ )?(?:where|when) .+",
    rf"(?:where|when|at what point) (?:do|does|did) {THEY} (?:talk|discuss|mention|cover|bring up).+",
)
def _locate(words: Words, _: Workspace) -> Call:
    return call("locate", query=words.string)


@SEARCHES.on(
    rf"(?:in )?(?:which|what|how many) (?:of (?:my|the|these|our) )?{KIND}s? (?:(?:did|do|does|have|has) (?:{WHO} )?)?"
    r"(?:(?:discuss|mention|cover|touch)\w*(?: on)?|(?:talk\w*|speak|spoke|is|are|was|were) about|bring up|deals? with)"
    r" (?P<topic>.+)",
    rf"(?:in )?(?:which|what) {KIND}s? (?:was|were|is|did) (?P<topic>.+) (?:discussed|mentioned|come up)",
)
def _sweep(words: Words, workspace: Workspace) -> Call:
    return call("sweep", query=f"What was said about {words['topic']}?", speaker=speaker(words, workspace))


@SEARCHES.on(
    r"how (?:did|has|have|does) (?:(?:the|our|their) (?:decision|plan|thinking|view|position|discussion)s? "
    r"(?:on|about|for|of) )?(?P<topic>.+?) (?:change|evolve|develop|shift)(?:e?d)?(?: over time)?",
    rf"{GIVE}(?:history|timeline) of (?P<topic>.+)",
)
def _history(words: Words, workspace: Workspace) -> Call | None:
    return _sweep(words, workspace) if len(workspace.entries) > 1 else None
