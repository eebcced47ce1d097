"""Write an export to a file."""

from collections.abc import Mapping
from pathlib import Path

from talktree.errors import InputError


def save(name: str, data: bytes, *, force: bool) -> None:
    try:
        with Path(name).open("wb" if force else "xb") as file:
            file.write(data)
    except FileExistsError:
        raise InputError(f"{name} exists. Choose another name, or give --force to replace it.") from None
    except OSError as error:
        raise InputError(f"Can't write {name}: {error.strerror}. Choose another place.") from None


def format_of(name: str | None, endings: Mapping[str, str]) -> str:
    """The format that a file's name asks for, among those of `endings`. With no name or ending, it is text."""
    lower = (name or "").lower()
    if fitting := [format for format, ending in endings.items() if lower.endswith(ending)]:
        return max(fitting, key=lambda format: len(endings[format]))
    if ending := Path(lower).suffix:
        known = ", ".join(sorted(set(endings.values())))
        raise InputError(f"Talktree doesn't write {ending} files. End the name in one of {known}, or give --format.")
    return "text"
