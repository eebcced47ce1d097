"""The agent's tools by name, and how a call of one is made and described."""

from collections.abc import Callable
from typing import Any, NamedTuple

from talktree.tools.chapters import chapters
from talktree.tools.evidence import Evidence
from talktree.tools.follow_up import follow_up
from talktree.tools.outcomes import outcomes
from talktree.tools.read import read
from talktree.tools.search import locate, search, sweep
from talktree.tools.speakers import disagreements, speakers
from talktree.tools.summary import details, guide, summary
from talktree.tools.workspace import Workspace

_DOING: dict[str, tuple[Callable[..., Evidence], str]] = {
    each.__name__: (each, doing)
    for each, doing in (
        (search, "Searching"),
        (chapters, "Dividing into chapters"),
        (summary, "Summarising"),
        (read, "Reading the transcript"),
        (speakers, "Naming the speakers"),
        (outcomes, "Collecting"),
        (sweep, "Searching every recording"),
        (locate, "Finding the moment"),
        (follow_up, "Going on from the last answer"),
        (disagreements, "Looking for disagreements"),
        (details, "Looking up the recording"),
        (guide, "Listing what you can ask"),
    )
}
TOOLS = {name: each for name, (each, _) in _DOING.items()}
_ARGUMENTS = {
    "kind": " {}",
    "query": " for “{}”",
    "count": ": {} of them",
    "depth": " at depth {}",
    "chapter": ", within chapter {}",
    "start": " from {}",
    "end": " up to {}",
    "speaker": ", only {}",
    "recording": ", in “{}”",
}


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]

    def described(self) -> str:
        given = (form.format(self.arguments[name]) for name, form in _ARGUMENTS.items() if name in self.arguments)
        return _DOING[self.tool][1] + "".join(given)

    def run(self, workspace: Workspace) -> Evidence:
        given = dict(self.arguments)
        return TOOLS[self.tool](workspace.titled(given.pop("recording", None)), **given)


def call(tool: str, **arguments: object) -> Call:
    return Call(tool, {name: value for name, value in arguments.items() if value not in (None, "", [])})
