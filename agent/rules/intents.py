"""Wordings, each with the tool call that it asks for."""

import re
from collections.abc import Callable

from talktree.agent.rules.phrases import pattern
from talktree.tools.catalog import Call, call
from talktree.tools.workspace import Workspace

Words = re.Match[str]
Handler = Callable[[Words, Workspace], Call | None]
"""Gives None if the words turn out to mean something else."""


class Intents:
    def __init__(self) -> None:
        self._known: list[tuple[str, Handler]] = []

    def on(self, *wordings: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self._known += [(wording, handler) for wording in wordings]
            return handler

        return register

    def always(self, found: Call, *wordings: str) -> None:
        self.on(*wordings)(lambda words, workspace: call(found.tool, **found.arguments))

    def read(self, text: str, workspace: Workspace) -> Call | None:
        """The call for the first wording that matches all of `text`."""
        matches = ((pattern(wording).fullmatch(text), handler) for wording, handler in self._known)
        return next((found for words, handler in matches if words and (found := handler(words, workspace))), None)
