"""From bytes to text."""

from collections.abc import Callable

from talktree.errors import InputError

Warn = Callable[[str], None]
"""Told, in a sentence, of any doubt about a file that was read all the same."""
_ADVICE = "If letters look wrong, remove it and add it again with its encoding, such as utf-8 or windows-1250."


def ignore(message: str) -> None:
    """The `Warn` of callers who have nobody to tell."""


def check_encoding(name: str) -> str:
    try:
        b"\xff".decode(name, "replace")
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding {name!r}. Give one such as utf-8, windows-1250 or big5.") from None
    return name


def decode(data: bytes, encoding: str | None = None, warn: Warn = ignore) -> str:
    """The text in `encoding`, or in the one that chardet finds. A broken character becomes U+FFFD."""
    name = check_encoding(encoding) if encoding else _detected(data)
    text = data.decode(name, "replace")
    if not encoding and not name.lower().startswith("utf") and not text.isascii():
        warn(f"It isn't valid Unicode, so its encoding was guessed as {name}. {_ADVICE}")
    elif broken := text.count("\ufffd"):
        warn(f"Read as {name}, {broken:,} of its characters {'is' if broken == 1 else 'are'} broken. {_ADVICE}")
    return text.removeprefix("\ufeff")


def _detected(data: bytes) -> str:
    import chardet

    # Among the encodings of DOS and mainframes, a short file always finds one that fits it by chance.
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    return found["encoding"] or "utf-8"
