"""The agent's tools by name: what each takes, how a call is made, and the same as LangChain tools."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool
from pydantic import ValidationError, create_model

from talktree.errors import InputError, NotFoundError
from talktree.library.scoping import UnknownSpeakerError
from talktree.library.store import RemovedError
from talktree.results import Step
from talktree.tools.chapters import chapters
from talktree.tools.edits import propose_edit
from talktree.tools.evidence import Evidence, Note
from talktree.tools.follow_up import follow_up
from talktree.tools.minutes import minutes
from talktree.tools.narrowing import Narrowing, name_as_topic
from talktree.tools.outcomes import outcomes
from talktree.tools.read import read
from talktree.tools.recordings import list_recordings
from talktree.tools.search import locate, search, sweep
from talktree.tools.speakers import disagreements, speakers
from talktree.tools.summary import details, guide, summary
from talktree.tools.workspace import WhichRecordingError, Workspace

_IN_WORDS = {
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


@dataclass(frozen=True)
class Tool:
    name: str
    function: Callable[..., Evidence]
    doing: str
    """What the user is told while it runs."""
    in_chat_only: bool = False
    """Whether it makes sense only in Talktree's own chat, so that other assistants aren't offered it."""
    for_models: bool = True
    """False where a chat model does the same better by reading."""

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        _, *own = inspect.signature(self.function).parameters.values()
        return {each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in own}

    @cached_property
    def _arguments(self) -> type[Narrowing]:
        own = {name: field for name, field in self._parameters.items() if name not in Narrowing.model_fields}
        return create_model(self.name, __base__=Narrowing, **own)

    def schema(self, brief: bool = False) -> dict[str, Any]:
        """As OpenAI describes a function. A `brief` one, for a small context, has fewer ways to narrow the scope."""
        full = self._arguments.model_json_schema()
        # The "or null" of an optional argument costs tokens, and some servers refuse it.
        properties = {
            name: {key: value for key, value in (each | each.get("anyOf", [{}])[0]).items() if key in _SCHEMA_KEYS}
            for name, each in full["properties"].items()
            if not brief or name == "recording" or name in self._parameters
        }
        parameters = {"type": "object", "properties": properties, "required": full.get("required", [])}
        return {"name": self.name, "description": inspect.getdoc(self.function), "parameters": parameters}

    def run(self, workspace: Workspace, given: Mapping[str, Any]) -> Evidence:
        given = {name: value for name, value in given.items() if value not in (None, "")}
        try:
            arguments = self._arguments.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"Change the `{first['loc'][0]}` of {self.name}: {first['msg']}.") from None
        own = {name: value for name, value in arguments if name in self._parameters}
        if self.function is not guide:
            workspace = arguments.model_copy(update=dict.fromkeys(own)).apply(workspace)
        own = name_as_topic(workspace, own)
        workspace.emit(Step(self.name, self._described(dict(arguments) | own)))
        return replace(self.function(workspace, **own), scope=workspace.scope)

    def _described(self, arguments: Mapping[str, Any]) -> str:
        given = {name: value for name, value in arguments.items() if isinstance(value, str | int)}
        return self.doing + "".join(form.format(given[name]) for name, form in _IN_WORDS.items() if name in given)

    def for_langchain(self) -> StructuredTool:
        """The workspace comes in the run's config, so that a model neither sees nor sets it."""

        def call(config: RunnableConfig, **given: Any) -> tuple[str, Evidence]:
            workspace = config["configurable"]["workspace"]
            try:
                evidence = self.run(workspace, given)
            except RemovedError:  # The runner starts again without that recording.
                raise
            except (InputError, NotFoundError) as error:  # The asker can put these right. Others stay errors.
                evidence = Evidence([Note(str(error))], found=False, offers=_choices(error, workspace), failed=True)
            return evidence.text, evidence

        schema = self.schema()
        return StructuredTool(
            name=self.name,
            description=schema["description"],
            args_schema=schema["parameters"],
            func=call,
            response_format="content_and_artifact",
        )


_SCHEMA_KEYS = ("type", "description", "enum", "items")
TOOLS = {
    tool.name: tool
    for tool in (
        Tool("search", search, "Searching"),
        Tool("read", read, "Reading the transcript"),
        Tool("chapters", chapters, "Dividing into chapters"),
        Tool("summary", summary, "Summarising"),
        Tool("speakers", speakers, "Naming the speakers"),
        Tool("minutes", minutes, "Writing the minutes"),
        Tool("outcomes", outcomes, "Collecting"),
        Tool("sweep", sweep, "Searching every recording"),
        Tool("list", list_recordings, "Listing the recordings"),
        Tool("locate", locate, "Finding the moment", in_chat_only=True),
        Tool("propose_edit", propose_edit, "Preparing an edit", in_chat_only=True),
        Tool("follow_up", follow_up, "Going on from the last answer", in_chat_only=True, for_models=False),
        Tool("disagreements", disagreements, "Looking for disagreements", in_chat_only=True, for_models=False),
        Tool("details", details, "Looking up the recording", in_chat_only=True, for_models=False),
        Tool("guide", guide, "Listing what you can ask", in_chat_only=True, for_models=False),
    )
}


def _choices(error: Exception, workspace: Workspace) -> list[str]:
    """The question again, with each choice in place."""
    question = workspace.question
    if isinstance(error, UnknownSpeakerError) and error.asked in question:
        return [question.replace(error.asked, name, 1) for name in error.choices[:4]]
    if isinstance(error, WhichRecordingError):
        return [f"{question.rstrip('?. ')} in “{title}”" for title in error.titles]
    return []
