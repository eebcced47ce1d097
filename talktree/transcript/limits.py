"""How much Talktree takes in one recording."""

from talktree.errors import InputError

MOST_WORDS = 1_000_000
MOST_TRANSCRIPT_BYTES = 512 * 2**20
"""JSON that times each word takes hundreds of bytes for it."""
MOST_MARKUP_BYTES = 128 * 2**20
"""For all but JSON, and for what a Word document holds once it is unpacked."""
MOST_MEDIA_BYTES = 16 * 2**30
MOST_HOURS = 24
"""For transcribing."""


def check_words(words: int) -> None:
    if words > MOST_WORDS:
        raise InputError(f"It has more than the limit of {MOST_WORDS:,} words. Split it into shorter recordings.")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        most = f"{limit // 2**30} GB" if limit >= 2**30 else f"{limit // 2**20} MB"
        raise InputError(f"It holds more than the limit of {most}. Split it into shorter recordings.")


def check_hours(seconds: float) -> None:
    if seconds > MOST_HOURS * 3600:
        raise InputError(f"It lasts more than the {MOST_HOURS} hours that are transcribed. Split it into shorter ones.")
