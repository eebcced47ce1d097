"""Questions that lean on the last answer."""

from talktree.agent.rules.intents import Intents, Words
from talktree.agent.rules.people import is_speaker, speaker
from talktree.agent.rules.phrases import DEEPER, NUMBER, ORDINAL, PART, SUMMARISE, WHO, number, pattern
from talktree.agent.rules.qualifiers import listed_chapter
from talktree.retrieval.query import topic_of
from talktree.tools.catalog import Call, call
from talktree.tools.workspace import Workspace
from talktree.transcript.terms import TOKEN, terms

FOLLOW_UPS = Intents()
_REPLY = r"(?:answer|reply|respon[ds]e?|react(?:ion)?|say back|say to (?:that|this))"


@FOLLOW_UPS.on(
    rf"(?:{DEEPER}|{SUMMARISE}|explain|open|tell me)(?: on| into| about| in)? (?:the |number |{PART} |#)?"
    rf"(?P<nth>\d+(?:\.\d+)+|{ORDINAL}|(?!\d{{4}}){NUMBER}|last|final)(?: one| {PART})?"
)
def _nth(words: Words, workspace: Workspace) -> Call:
    nth = words["nth"]
    return call("chapters", chapter=nth if "." in nth else listed_chapter(nth, workspace))


@FOLLOW_UPS.on(rf"(?:and |now |what about |how about )*(?:the )?(?P<nth>{ORDINAL}|last|next)(?: one| {PART})?")
def _sibling(words: Words, workspace: Workspace) -> Call | None:
    """After "go deeper on the third", "and the fourth?" is from the same list as the third."""
    memory, nth = workspace.memory, words["nth"].lower()
    parent, _, own = str(memory.arguments.get("chapter", "")).rpartition(".")
    siblings = [name for name in memory.chapters if name.rpartition(".")[0] == parent]
    if not siblings or (nth == "next" and not own.isdecimal()):
        return None
    place = len(siblings) if nth == "last" else int(own) + 1 if nth == "next" else number(nth)
    return call("chapters", chapter=f"{parent}.{place}".lstrip("."))


@FOLLOW_UPS.on(rf"{DEEPER}(?: (?:on|about|into) (?:that|this|it))?|(?:what|anything) else|go on|finer|more chapters")
def _deeper(_: Words, workspace: Workspace) -> Call:
    memory = workspace.memory
    if memory.topic:
        return call("follow_up", want="more", speaker=memory.arguments.get("speaker"))
    if memory.tool != "chapters":
        return call("chapters")
    return call("chapters", chapter=memory.arguments.get("chapter"), count=2 * max(len(memory.listed), 1))


@FOLLOW_UPS.on(rf"{DEEPER} (?:on|into|about) (?P<topic>.+)")
def _deeper_on(words: Words, _: Workspace) -> Call:
    return call("search", query=f"What was said about {words['topic']}?")


@FOLLOW_UPS.on(r"(?:make (?:it|that) )?(?:shorter|coarser|less detail(?:ed)?|fewer chapters|zoom out)")
def _coarser(_: Words, workspace: Workspace) -> Call:
    count = len(workspace.memory.listed) // 2 if workspace.memory.tool == "chapters" else 0
    return call("chapters", count=count) if count > 1 else call("summary", brief=True)


FOLLOW_UPS.always(
    call("follow_up", want="reason"), r"(?:and |but )?(?:why(?: not| so| (?:is|was) that)?|how come|for what reason)"
)
FOLLOW_UPS.always(
    call("follow_up", want="source"),
    r"(?:and )?(?:who said (?:that|this|it)|(?:when|where) (?:was|is) (?:that|this|it) said)",
)


@FOLLOW_UPS.on(
    rf"(?:and |so )?(?:what|how) (?:did|does|do) {WHO} {_REPLY}(?: to (?:that|this|it))?",
    rf"(?:and )?what(?:'s| is| was) (?:the|their|{WHO}(?:'s)?) {_REPLY}(?: to (?:that|this|it))?",
)
def _reply(words: Words, workspace: Workspace) -> Call:
    """Here "she" is whoever answered, and not who was last quoted."""
    who = None if pattern("s?he|his|her").fullmatch(words["who"] or "") else speaker(words, workspace)
    return call("follow_up", want="reply", speaker=who)


@FOLLOW_UPS.on(r"(?:and )?(?P<about>what about|how about|(?<=and )about|(?<=and )on) (?P<rest>.+)", r"and (?P<rest>.+)")
def _again(words: Words, workspace: Workspace) -> Call | None:
    """The last question again, of another person or on another topic."""
    memory, rest = workspace.memory, words["rest"]
    if memory.tool and is_speaker(rest, workspace):
        if memory.topic:
            return call("search", query=f"What was said about {topic_of(memory.topic)}?", speaker=rest)
        kind = memory.arguments.get("kind")
        return call("outcomes", kind=kind, speaker=rest) if kind else call("summary", speaker=rest)
    if not memory.topic or "about" not in words.groupdict():
        return None
    tool = "sweep" if memory.tool == "sweep" else "search"
    return call(tool, query=f"What was said about {rest}?", speaker=memory.arguments.get("speaker"))


def completed(query: str, workspace: Workspace) -> str:
    """A short question such as "when is it due?", with the last question's topic in place of "it"."""
    subject = " ".join(word for word in TOKEN.findall(topic_of(workspace.memory.topic)) if terms(word, "en"))
    if not subject or len(terms(topic_of(query), "en")) > 2:
        return query
    return pattern(r"\b(?:it|them)\b|\b(?:that|this|those)(?= (?:be|cost|take|happen|mean|due)\b|$)").sub(
        subject, query, 1
    )
