"""The page's routes for choosing the chat model."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, Field, SecretStr

from talktree.api import Talktree
from talktree.errors import TalktreeError
from talktree.models.builtin.weights import describe
from talktree.models.providers import PROVIDERS, api_address, provider_of
from talktree.settings import BUILTIN, OPENAI_URL, SavedModel, without_password
from talktree.web.routing import App

router = APIRouter(prefix="/page/model")
Result = TypeVar("Result")


class ServerForm(BaseModel):
    base_url: str | None = Field(None, max_length=2000)
    api_key: SecretStr | None = Field(None, max_length=8000)

    def address_and_key(self) -> tuple[str | None, str | None]:
        key = self.api_key.get_secret_value() if self.api_key else None
        return api_address(self.base_url) if self.base_url else None, key


class ModelForm(ServerForm):
    model: str = Field(max_length=500)
    context_tokens: int | None = Field(None, ge=2048)
    keep_key: bool = False


@dataclass
class Download:
    """The setting up of the built-in model, which goes on when the dialog or the tab is closed."""

    stage: str | None = None
    problem: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    def run(self, app: Talktree) -> None:
        try:
            app.connect(BUILTIN, remember=True, stop=self.stop, waiting=lambda text: setattr(self, "stage", text))
            app.upgrade_later([recording.id for recording in reversed(app.recordings())])
        except TalktreeError as error:
            self.problem = None if self.stop.is_set() else str(error)
        finally:
            self.stage = None


def _download(request: Request) -> Download:
    return getattr(request.app.state, "model_download", None) or Download()


async def _owner_only(request: Request) -> None:
    if request.app.state.lock:
        raise HTTPException(403, "This page is shared, so its model is set where it is started.")


Downloading = Annotated[Download, Depends(_download)]
_OWNER = [Depends(_owner_only)]


@router.get("")
def status(app: App, download: Downloading) -> dict[str, Any]:
    """The model in use, and what the form starts with: that model, or a saved one that waits for its key."""
    now, settings, shared = app.model_status(), app.settings, bool(app.settings.password)
    saved = None if shared else SavedModel.load(settings.home)
    awaited = saved if saved and saved.needs_key and not now.model else None
    url = without_password(awaited.base_url or OPENAI_URL) if awaited else now.base_url
    return asdict(now) | {
        "shared": shared,
        "providers": list(PROVIDERS.values()),
        "offer": describe(settings.builtin_model),
        "stage": None if download.stop.is_set() else download.stage,
        "problem": download.problem,
        "awaits_key": bool(awaited),
        "form": {
            "provider": provider_of(url).id if url else BUILTIN,
            "base_url": url,
            "model": (awaited or settings).model,
            "context_tokens": (awaited or settings).context_tokens,
            "has_key": bool(settings.api_key and now.base_url),
            "keep_key": bool(saved and saved.api_key),
        },
    }


@router.post("/list", dependencies=_OWNER)
async def server_models(request: Request, app: App, form: ServerForm) -> list[str]:
    return await _while_connected(request, lambda stop: app.server_models(*form.address_and_key(), stop=stop))


@router.put("", dependencies=_OWNER)
async def connect(request: Request, app: App, download: Downloading, form: ModelForm) -> dict[str, Any]:
    def work(stop: threading.Event) -> dict[str, Any]:
        url, key = form.address_and_key()
        cancel_download(app, download)
        app.connect(form.model, url, key, form.context_tokens, remember=True, keep_key=form.keep_key, stop=stop)
        app.resume_upgrades()
        return status(app, download)

    return await _while_connected(request, work)


@router.delete("", dependencies=_OWNER)
def disconnect(app: App, download: Downloading) -> dict[str, Any]:
    download.stop.set()
    app.disconnect(remember=True)
    return status(app, download)


@router.post("/builtin", dependencies=_OWNER)
def start_download(request: Request, app: App, download: Downloading) -> dict[str, Any]:
    if not download.stage or download.stop.is_set():
        download = request.app.state.model_download = Download("Starting")
        threading.Thread(target=download.run, args=(app,), daemon=True).start()
    return status(app, download)


@router.delete("/builtin", dependencies=_OWNER)
def cancel_download(app: App, download: Downloading) -> dict[str, Any]:
    download.stop.set()
    download.problem = None
    return status(app, download)


async def _while_connected(request: Request, work: Callable[[threading.Event], Result]) -> Result:
    """Do `work` in a thread, and stop it if the browser gives up: when the dialog or the tab is closed."""
    stop = threading.Event()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        stop.set()

    watching = asyncio.create_task(watch())
    try:
        return await asyncio.to_thread(work, stop)
    finally:
        stop.set()
        watching.cancel()
