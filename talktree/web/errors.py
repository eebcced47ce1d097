"""Errors in words for the page, whose visitors have no command line and don't know the server's folders."""

import logging
import re

from fastapi import Request
from fastapi.responses import JSONResponse

from talktree.errors import NotFoundError, StorageError

UNEXPECTED = "Something went wrong. The server's log says what."
REMOVED = "That recording has been removed."
_STORAGE = "The library can't be read or written just now. The server's log says why."

_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z`])")
_COMMAND = re.compile(r"`[^`]+`|(?<!\S)--[a-z]")
_FOLDERS = re.compile(r"""(?<![^\s("'“])(?:/|[A-Z]:\\)(?:[^\s/\\]+(?: [^\s/\\]+){0,2}[/\\])+""")
"""The folders of an absolute path. A folder's name may have up to three words."""


def page_message(error: Exception | str) -> str:
    """What went wrong, without advice for the command line, and with each path cut down to its file's name."""
    if isinstance(error, StorageError):
        logging.getLogger(__name__).error("%s", error)
        return _STORAGE
    problem, *advice = _SENTENCE_END.split(_FOLDERS.sub("", str(error)))
    return " ".join([problem, *(sentence for sentence in advice if not _COMMAND.search(sentence))])


def refused(request: Request, error: Exception) -> JSONResponse:
    """The reply to a `TalktreeError` in one of the page's routes."""
    if not isinstance(error, NotFoundError):
        return JSONResponse({"detail": page_message(error)}, 400)
    named = re.match(r"/page/recordings/([^/]+)", request.scope["path"])
    ids = [named[1]] if named else request.query_params.getlist("recordings")
    is_removed = set(ids) - request.app.state.app.revisions().keys()
    return JSONResponse({"detail": REMOVED if is_removed else page_message(error)}, 404)
