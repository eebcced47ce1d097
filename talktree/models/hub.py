"""Model files from a folder or the Hugging Face hub, downloaded once."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Self

from talktree.errors import ModelError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

REVISIONS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "csukuangfj/speaker-embedding-models": "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "onnx-community/pyannote-segmentation-3.0": "733a93b6473d019a773298e08cefa686894b1854",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
"""The commit of each model that Talktree was measured with. A model that a user names is taken at its newest."""

DownloadProgress = Callable[[str, float], None]
"""Told what is being downloaded, and the share of it that is done. It may raise to cancel the download."""
_PROGRESS: ContextVar[DownloadProgress | None] = ContextVar("download_progress", default=None)
_REPORTED_BYTES, _REPORT_SECONDS = 5_000_000, 0.25


class UnavailableError(ModelError):
    """The hub was reached, but doesn't offer that file."""


@contextmanager
def download_progress(progress: DownloadProgress) -> Iterator[None]:
    """Report the downloads that this thread starts within the block, in place of a bar on the terminal."""
    token = _PROGRESS.set(progress)
    try:
        yield
    finally:
        _PROGRESS.reset(token)


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def cached_file(model: str, *names: str) -> Path | None:
    """The first of `names` that is already on this machine."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return next((folder / name for name in names if (folder / name).is_file()), None)
    from huggingface_hub import try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(model, name, revision=REVISIONS.get(model)) for name in names]
    except ValueError:
        raise ModelError(f"{model} is neither a folder nor a name on the Hugging Face hub. Check it.") from None
    return next((Path(path) for path in found if isinstance(path, str)), None)


def model_file(model: str, *names: str, into: Path | None = None) -> Path:
    """The first of `names` that `model` has. Makes no request if one of them is on this machine.

    With `into`, a download goes to that folder and not to the cache.
    """
    if path := cached_file(model, *names):
        return path
    if not Path(model).expanduser().is_dir() and (path := _download(model, names, into)):
        return path
    raise UnavailableError(f"The model {model} has no {' or '.join(names)}. Choose another model.")


def _download(model: str, names: tuple[str, ...], into: Path | None) -> Path | None:
    from huggingface_hub import hf_hub_download, list_repo_files

    revision, progress = REVISIONS.get(model), _PROGRESS.get()
    cancelled: list[Exception] = []
    bar: Any = progress and _bar_class(model, progress, cancelled)
    try:
        offered = list_repo_files(model, revision=revision)
        name = next((name for name in names if name in offered), None)
        path = name and hf_hub_download(model, name, revision=revision, local_dir=into, tqdm_class=bar)
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        if not cancelled:
            refused = getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404)
            raise (UnavailableError if refused else ModelError)(
                f"Couldn't download {model} from huggingface.co ({type(error).__name__}). "
                "Check the name, the connection and the free disk space, or give a folder that holds the model."
            ) from error
    if cancelled:
        raise cancelled[0]
    return Path(path) if path else None


def _bar_class(model: str, progress: DownloadProgress, cancelled: list[Exception]) -> type:
    """What the hub's client needs of a tqdm bar. An error that `progress` raises is also left in `cancelled`."""

    class Bar:
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.total, self.n, self._received, self._told = total or 0, initial, 0, 0.0

        def update(self, size: int) -> None:
            self.n += size
            self._report()

        def update_transfer(self, size: int) -> None:
            self._received += size  # Large files are written long after they are received.
            self._report()

        def _report(self) -> None:
            done = min(max(self.n, self._received), self.total)
            if self.total >= _REPORTED_BYTES and (done == self.total or time.monotonic() > self._told):
                self._told = time.monotonic() + _REPORT_SECONDS
                try:
                    progress(f"Downloading {model.rpartition('/')[2]} ({size_text(self.total)})", done / self.total)
                except Exception as error:
                    cancelled.append(error)
                    raise

        def __enter__(self) -> Self:
            return self

        def ignore(self, *_: object, **__: object) -> None:
            pass

        __exit__ = close = refresh = set_postfix_str = set_transfer_postfix_str = ignore

    return Bar


def assets_folder() -> Path:
    """Where models that Talktree has converted are kept."""
    from huggingface_hub import cached_assets_path

    return cached_assets_path("talktree")


def converted(weights: Path, save: Callable[[Path], object], *, variant: str = "") -> Path:
    """A folder with `weights` in a faster format. `save` fills it, once on this machine for each `variant`."""
    from filelock import FileLock

    identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime}{variant}"
    folder = assets_folder() / hashlib.sha256(identity.encode()).hexdigest()[:16]
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".part")
            partial.mkdir(exist_ok=True)
            save(partial)
            partial.rename(folder)
    return folder
