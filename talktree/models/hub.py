"""Model files from a folder or the Hugging Face hub, downloaded once."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from talktree.errors import ModelError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def cached_file(model: str, *names: str) -> Path | None:
    """The first of `names` that is already on this machine."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return next((folder / name for name in names if (folder / name).is_file()), None)
    from huggingface_hub import try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(model, name) for name in names]
    except ValueError:
        raise ModelError(f"{model} is neither a folder nor a name on the Hugging Face hub. Check it.") from None
    return next((Path(path) for path in found if isinstance(path, str)), None)


def model_file(model: str, *names: str) -> Path:
    """The first of `names` that `model` has. Makes no request if one of them is on this machine."""
    if path := cached_file(model, *names):
        return path
    if not Path(model).expanduser().is_dir():
        from huggingface_hub import hf_hub_download, list_repo_files

        try:
            offered = list_repo_files(model)
            if name := next((name for name in names if name in offered), None):
                return Path(hf_hub_download(model, name))
        except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
            raise ModelError(
                f"Couldn't download {model} from huggingface.co ({type(error).__name__}). "
                "Check the name and the connection, or give a folder that holds the model."
            ) from error
    raise ModelError(f"The model {model} has no {' or '.join(names)}. Choose another model.")


def converted(weights: Path, save: Callable[[Path], object], *, variant: str = "") -> Path:
    """A folder with `weights` in a faster format. `save` fills it, once on this machine for each `variant`."""
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime}{variant}"
    folder = cached_assets_path("talktree") / hashlib.sha256(identity.encode()).hexdigest()[:16]
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".part")
            partial.mkdir(exist_ok=True)
            save(partial)
            partial.rename(folder)
    return folder
