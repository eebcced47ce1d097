"""The checks and the wording that every input file shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talktree.errors import InputError
from talktree.transcript.limits import check_size


@contextmanager
def reading(path: Path, limit: int) -> Iterator[None]:
    """Refuse a missing, empty or oversized file, and name the file in any failure to read it."""
    name = " ".join(path.name.split())
    try:
        if not path.is_file():
            raise InputError("There is no such file. Check the path.")
        if not (size := path.stat().st_size):
            raise InputError("It is empty. Export or copy it again.")
        check_size(size, limit)
        yield
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror}. Check the file and its permissions.") from error
    except InputError as error:
        raise InputError(f"Can't read {name}. {error}") from error
