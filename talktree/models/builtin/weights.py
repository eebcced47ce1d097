"""Find, download or build the GGUF file of the built-in model, after checking that this machine can hold it."""

import hashlib
import shutil
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from talktree.errors import ModelError
from talktree.models.hub import (
    REVISIONS,
    DownloadProgress,
    UnavailableError,
    assets_folder,
    cached_file,
    model_file,
    size_text,
)

DEFAULT = "HuggingFaceTB/SmolLM3-3B"
PUBLISHED = ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf")
GGUF_BYTES, SAFETENSORS_BYTES = 1_920_000_000, 6_170_000_000
_WORKING_BYTES = 1_100_000_000
"""What llama.cpp holds beside the default model's weights, with a context of 8,192 tokens."""


def model_name(source: str | None) -> str:
    """`source` is the setting `builtin_model`: a GGUF file here or on the hub, or a SmolLM model to build one from."""
    return Path(source or DEFAULT).name.removesuffix(".gguf")


def chat_template(*, reasons: bool) -> str:
    """SmolLM3's own template adds today's date, which would change its replies. An empty thought stops reasoning."""
    template = files(__package__).joinpath("chat.jinja").read_text(encoding="utf-8")
    return template.replace("REPLY_START", r"<think>\n\n</think>\n" if reasons else "")


def local_gguf(source: str | None) -> Path | None:
    """The file, if it is on this machine."""
    if source and source.endswith(".gguf"):
        path = Path(source).expanduser()
        with suppress(ModelError):
            return path if path.is_file() else cached_file(*_on_hub(source))
        return None
    built = _built_path(source or DEFAULT)
    return built if built.is_file() else None if source else cached_file(*PUBLISHED)


def needed_memory(source: str | None) -> int:
    """In bytes. Of another model that has yet to be downloaded, nothing is known."""
    path = local_gguf(source)
    size = path.stat().st_size if path else 0 if source else GGUF_BYTES
    return size + min(size, _WORKING_BYTES)


def describe(source: str | None) -> dict[str, Any]:
    """What someone should know before choosing it. The sizes are None where they aren't known."""
    ready, memory = bool(local_gguf(source)), needed_memory(source)
    return {
        "name": model_name(source),
        "ready": ready,
        "download": None if ready or source else size_text(GGUF_BYTES),
        "fallback": None if ready or source else size_text(SAFETENSORS_BYTES),
        "memory": size_text(memory) if memory else None,
    }


def check_memory(source: str | None) -> None:
    import psutil

    needed, free = needed_memory(source), psutil.virtual_memory().available
    if free < needed:
        raise ModelError(
            f"{model_name(source)} needs {size_text(needed)} of memory, and {size_text(free)} is free. "
            "Close other programs, or choose another model."
        )


def fetch_gguf(source: str | None, progress: DownloadProgress) -> Path:
    if path := local_gguf(source):
        return path
    if source and source.endswith(".gguf"):
        return model_file(*_on_hub(source))
    if not source:
        _check_disk(GGUF_BYTES)
        with suppress(UnavailableError):
            return model_file(*PUBLISHED)
        if not cached_file(DEFAULT, "model-00001-of-00002.safetensors"):
            _check_disk(GGUF_BYTES + SAFETENSORS_BYTES)
    return _build(source or DEFAULT, progress)


def _on_hub(source: str) -> tuple[str, str]:
    parts = source.split("/", 2)
    if len(parts) < 3 or Path(source).expanduser().is_absolute() or source.startswith("."):
        raise ModelError(f"Can't find {source}. Set TALKTREE_BUILTIN_MODEL to a GGUF file, or to owner/name/file.gguf.")
    return "/".join(parts[:2]), parts[2]


def _built_path(model: str) -> Path:
    identity = hashlib.sha256(f"{model} {REVISIONS.get(model)}".encode()).hexdigest()[:8]
    return assets_folder() / f"{model_name(model)}-{identity}.gguf"


def _check_disk(needed: int) -> None:
    if (free := shutil.disk_usage(assets_folder()).free) < needed:
        raise ModelError(
            f"The built-in model needs {size_text(needed)} of disk space, and {size_text(free)} is free. "
            f"Make room on the disk that holds {assets_folder()}."
        )


def _build(model: str, progress: DownloadProgress) -> Path:
    from filelock import FileLock

    from talktree.models.builtin.conversion import build_gguf

    path = _built_path(model)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            # After an interruption, the files that were downloaded whole are still in this folder.
            work = path.with_suffix(".part")
            work.mkdir(exist_ok=True)
            build_gguf(model, work / path.name, work, lambda share: progress(f"Preparing {model_name(model)}", share))
            (work / path.name).rename(path)
            shutil.rmtree(work)
    return path
