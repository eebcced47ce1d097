"""The public API, for `gradio_client` and curl. Each endpoint returns what `--json` prints."""

import html
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

import gradio as gr
from fastapi import HTTPException, Request
from fastapi.encoders import jsonable_encoder
from gradio.events import api
from gradio_client.utils import traverse
from pydantic import ConfigDict, ValidationError, validate_call

from talktree.api import AddOptions, Talktree
from talktree.errors import InputError, TalktreeError
from talktree.library.fields import well_formed
from talktree.results import Recording
from talktree.web.errors import page_message
from talktree.web.uploads import Uploads


def public(recording: Recording) -> dict[str, Any]:
    """A recording whose media is named by its route, since its path is no business of a visitor's."""
    return {**vars(recording), "media": recording.media and f"page/recordings/{recording.id}/media"}


class Endpoints:
    def __init__(self, app: Talktree, uploads: Uploads) -> None:
        self._app, self._uploads = app, uploads

    def publish(self) -> None:
        """Call this inside the page's `Blocks`."""
        api(self._checked(self.recordings), api_name="list")
        for method in (self.add, self.ask, self.search, self.chapters, self.summary, self.minutes, self.speakers):
            api(self._checked(method), api_name=method.__name__)

    async def refuse_foreign_files(self, request: Request) -> None:
        """Gradio downloads any input that is described as a file with a web address, before a handler can object."""
        if request.method != "POST":
            return
        paths: list[str] = []
        try:
            for path in (paths := _files_in(await request.json())):
                self._uploads.holding(path)
        except (ValueError, InputError) as error:
            self._uploads.discard_holding(paths)
            raise HTTPException(400, str(error)) from None

    def add(
        self,
        file: gr.FileData,
        media: gr.FileData | None = None,
        title: str | None = None,
        date: str | None = None,
        collection: str | None = None,
    ) -> Any:
        """Add a transcript, or audio or video. `media` is the audio or video that goes with a transcript."""
        with ExitStack() as cleanup:
            for upload in {self._uploads.holding(given.path) for given in (file, media) if given}:
                cleanup.callback(shutil.rmtree, self._uploads.take(upload), ignore_errors=True)
            beside = media.path if media else None
            remarks: list[str] = []
            details = AddOptions(title=title, date=date, collection=collection, copy=True)
            recording = self._app.add(file.path, media=beside, upgrade=False, remark=remarks.append, **details)
        self._app.upgrade_later([recording.id])
        for remark in remarks:
            gr.Info(html.escape(page_message(remark)))
        return public(recording)

    def recordings(self, collection: str | None = None) -> Any:
        """List the recordings."""
        return [public(recording) for recording in self._app.recordings(collection)]

    def ask(
        self,
        request: gr.Request,
        question: str,
        recordings: list[str] | None = None,
        conversation: str | None = None,
        collection: str | None = None,
    ) -> Any:
        """Answer a question, with quotes. Questions that share a `conversation`, which is any name, follow on."""
        return self._app.ask(question, recordings, conversation, visitor=request.state.visitor, collection=collection)

    def search(self, query: str, recordings: list[str] | None = None, words: int = 1000) -> Any:
        """Find the passages that best match a query, within so many words."""
        return self._app.search(query, recordings, words)

    def chapters(self, recording: str, depth: int | None = None, count: int | None = None) -> Any:
        """List a recording's chapters at a depth, or so many of them."""
        return self._app.chapters(recording, depth, count)

    def summary(self, recording: str, depth: int = 0, count: int | None = None) -> Any:
        """Summarise a recording as a whole, or by chapter."""
        return self._app.summary(recording, depth, count)

    def minutes(self, recording: str, template: str | None = None) -> Any:
        """Give a recording's minutes: overview, topics, decisions, action items and open questions."""
        return self._app.minutes(recording, template)

    def speakers(self, recording: str) -> Any:
        """List a recording's speakers, with their names and the evidence for them."""
        return self._app.speakers(recording)

    def _checked(self, method: Callable[..., Any]) -> Callable[..., Any]:
        """Gradio passes arguments on unchecked, and hides every error but its own."""
        validated = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(method)

        @wraps(method)
        def endpoint(*given: object) -> Any:
            try:
                return jsonable_encoder(validated(*given))
            except ValidationError as error:
                first = error.errors()[0]
                shown = "a file" if _files_in(first["input"]) else repr(first["input"])
                raise gr.Error(f"Change the argument {shown}: {first['msg']}.", print_exception=False) from None
            except TalktreeError as error:
                raise gr.Error(well_formed(page_message(error)), print_exception=False) from None
            finally:
                self._uploads.discard_holding(_files_in(list(given)))

        return endpoint


def _files_in(value: object) -> list[str]:
    """The path of everything within `value` that is described as a file."""
    paths: list[str] = []
    traverse(value, lambda file: paths.append(str(file["path"])), lambda one: isinstance(one, dict) and "path" in one)
    return paths
