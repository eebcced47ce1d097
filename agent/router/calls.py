"""From what a request asks for to the tool call that gives it."""

from typing import Any, NamedTuple

from talktree.agent.router.patterns import NUMBER, number, pattern
from talktree.agent.router.request import Request, speakers_in, understand, with_people
from talktree.agent.router.scope import Arguments, place_in_list
from talktree.errors import InputError
from talktree.tools.chapters import chapter_called
from talktree.tools.narrowing import is_topic
from talktree.tools.workspace import Workspace

_REPLIES = {
    "greeting": "Hello! Ask me anything about your recordings, such as “What is this about?”",
    "thanks": "You're welcome. Ask whenever you need more.",
    "edit": "I change nothing from the chat. Open the recording to edit or export it.",
}
_PLAIN_CALLS: dict[str, tuple[str, Arguments]] = {
    "brief": ("summary", {"brief": True}),
    "speakers": ("speakers", {}),
    "roles": ("speakers", {"roles": True}),
    "decisions": ("outcomes", {"kind": "decisions"}),
    "questions": ("outcomes", {"kind": "questions"}),
    "minutes": ("minutes", {"template": "minutes"}),
    "email": ("minutes", {"template": "email"}),
    "quiz": ("minutes", {"template": "lecture"}),
    "show_notes": ("minutes", {"template": "podcast"}),
    "write": ("summary", {}),
    "details": ("details", {}),
    "list": ("list", {}),
    "guide": ("guide", {}),
    "reason": ("follow_up", {"want": "reason"}),
    "source": ("follow_up", {"want": "source"}),
    "example": ("follow_up", {"want": "example"}),
}
_NEED_A_MODEL = ("email", "quiz", "write", "write_on")


class Route(NamedTuple):
    """A tool to call, or else a `reply` that needs none."""

    tool: str | None
    arguments: Arguments
    needs_model: bool = False
    """Whether the call gives only the nearest thing to what was asked for, which a chat model would write."""
    reply: str = ""


def route(question: str, workspace: Workspace) -> Route:
    try:
        request = understand(question, workspace)
    except InputError as error:
        return Route(None, {}, reply=str(error))
    if request.intent in _REPLIES:
        return Route(None, {}, reply=_REPLIES[request.intent])
    tool, arguments = _call(request, workspace) or _search(request)
    given = {
        name: str(value) if name in ("since", "until") else value
        for name, value in (request.where | arguments).items()
        if value not in (None, [])
    }
    return Route(tool, given, request.intent in _NEED_A_MODEL)


def _search(request: Request, speaker: Any = None) -> tuple[str, Arguments]:
    return "search", {"query": request.text, "speaker": speaker}


def _call(request: Request, workspace: Workspace) -> tuple[str, Arguments] | None:
    """None where the question lacks what its intent needs, so that it is searched for."""
    intent, text, memory = request.intent, request.text, workspace.memory
    person = next(iter(request.people), None)
    if not person and intent != "reply" and pattern(r"\b(?:s?he|his|her)\b").search(text):
        person = memory.speaker
    match intent:
        case _ if intent in _PLAIN_CALLS:
            return _PLAIN_CALLS[intent]
        case "summary":
            return "minutes" if len(request.where.get("recording", ())) > 1 else "summary", {}
        case "said":
            return _search(request, person)
        case "speaker_summary" if person and not is_topic(workspace, person):
            return "summary", {"speaker": person}
        case "actions" | "open_actions":
            return "outcomes", {"kind": "actions", "speaker": person, "open_only": intent == "open_actions" or None}
        case "disagreements":
            return "disagreements", {"speakers": request.people}
        case "chapters":
            return "chapters", _granularity(text)
        case "chapter" if chapter := request.where.get("chapter") or place_in_list(text, workspace):
            return "chapters", {"chapter": chapter} | (_granularity(text) if "chapter" in request.where else {})
        case "named_chapter" if len(workspace.entries) == 1 and (chapter := chapter_called(workspace, text)):
            return "chapters", {"chapter": chapter}
        case "just_said" if workspace.playhead and request.where.get("start", "-").startswith("-"):
            # While listening, "the last 30 seconds" are those just heard.
            return "read", {"just_played": True, "start": None, "end": None}
        case "stretch" | "just_said":
            return "read", {"just_played": "start" not in request.where or None}
        case "locate":
            return "locate", {"query": text}
        case "sweep" if len(workspace.entries) > 1:
            return "sweep", {"query": text, "speaker": person}
        case "reply":
            return "follow_up", {"want": "reply", "speaker": person}
        case "more" | "shorter":
            return _finer_or_coarser(intent == "more", workspace)
        case "again":
            return _again(request, workspace)
    return None


def _granularity(text: str) -> Arguments:
    if match := pattern(rf"\b(?:depth|level) ({NUMBER})").search(text):
        return {"depth": number(match[1])}
    match = pattern(rf"(?<![a-z])(?!one\b){NUMBER}").search(text)
    return {"count": number(match[0])} if match else {}


def _finer_or_coarser(finer: bool, workspace: Workspace) -> tuple[str, Arguments]:
    memory = workspace.memory
    listed = len(memory.listed) if memory.tool == "chapters" else 0
    if finer and memory.topic:
        return "follow_up", {"want": "more", "speaker": memory.arguments.get("speaker")}
    if finer:
        return "chapters", {"chapter": memory.arguments.get("chapter"), "count": 2 * listed} if listed else {}
    return ("chapters", {"count": listed // 2}) if listed > 3 else ("summary", {"brief": True})


def _again(request: Request, workspace: Workspace) -> tuple[str, Arguments] | None:
    """The last question again, of another person or on another topic."""
    memory = workspace.memory
    if not request.people:
        tool = "sweep" if memory.tool == "sweep" else "search"
        return tool, {"query": request.text, "speaker": memory.arguments.get("speaker")}
    person = request.people[0]
    if memory.topic:
        query = with_people(memory.topic, speakers_in(memory.topic, workspace), [person])
        return "search", {"query": query, "speaker": person}
    if kind := memory.arguments.get("kind"):
        return "outcomes", {"kind": kind, "speaker": person}
    return "summary", {"speaker": person}
