"""Write an export to a file."""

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
