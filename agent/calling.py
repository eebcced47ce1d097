"""Make a tool call. What the asker can put right becomes the reply; a failed search or model stays an error."""

from pydantic import ValidationError

from talktree.agent.rules.qualifiers import Where
from talktree.agent.state import Result
from talktree.errors import InputError, NotFoundError
from talktree.library.scoping import UnknownSpeakerError
from talktree.tools.catalog import Call
from talktree.tools.evidence import Evidence, Note
from talktree.tools.workspace import WhichRecordingError, Workspace


def make_call(call: Call, question: str, where: Where, workspace: Workspace) -> Result:
    try:
        narrowed = where.apply(workspace)
        if not narrowed.entries and call.tool != "guide":
            empty = not workspace.library.store.entries()
            raise NotFoundError(
                "The library is empty. Add a recording first." if empty else "No recording is in scope."
            )
        return Result(call, call.run(narrowed))
    except ValidationError as error:
        problem, offers = f"The arguments of {call.tool} are wrong: {error.errors()[0]['msg']}.", []
    except (InputError, NotFoundError) as error:
        problem, offers = str(error), _offers(error, question)
    return Result(call, Evidence([Note(problem)], found=False, offers=offers), failed=True)


def _offers(error: Exception, question: str) -> list[str]:
    """The question again, with each choice in place."""
    if isinstance(error, UnknownSpeakerError) and error.asked in question:
        return [question.replace(error.asked, name, 1) for name in error.choices[:4]]
    if isinstance(error, WhichRecordingError):
        return [f"{question.rstrip('?. ')} in “{title}”" for title in error.titles]
    return []
