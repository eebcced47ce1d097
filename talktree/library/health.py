"""Checks of the library and its models. Each says what it found, or raises an error that says how to mend it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from talktree.errors import ModelError, StorageError
from talktree.library.library import Library
from talktree.library.store import RemovedError
from talktree.library.writing import Writer
from talktree.models.embedder import embedder_name


def checks(writer: Writer) -> dict[str, Callable[[], str]]:
    parts = {"Library": _database, "Media": _media, "Index": _index, "Embedder": _embedder, "Voices": _voices}
    return {name: partial(check, writer.library) for name, check in parts.items()} | {
        "Chat model": partial(_chat, writer)
    }


def _database(library: Library) -> str:
    """Every page of the file, the keyword index, and every part of every recording."""
    library.database.check()
    library.database.run("INSERT INTO keywords (keywords) VALUES ('integrity-check')")
    for entry in library.entries(None):
        try:
            loaded = library.load(entry.id)
            _ = library.transcript(entry.id), loaded.outline, loaded.digest
        except RemovedError:
            continue
        except (ValueError, LookupError, TypeError) as error:
            raise StorageError(
                f"“{entry.shown_title}” is damaged. Remove it and add it again, or restore a backup."
            ) from error
    waiting = "" if library.eraser.erase(wait=0) else " Removed text waits for another program to stop reading it."
    return f"{len(library.ids()):,} in {library.settings.home}.{waiting}"


def _media(library: Library) -> str:
    recordings = [library.recording(entry) for entry in library.entries(None) if entry.media]
    if gone := [each for each in recordings if not Path(each.media or "").is_file()]:
        more = f" and {len(gone) - 1} more" * (len(gone) > 1)
        raise StorageError(f"Can't find {gone[0].media}{more}. Run `talktree update {gone[0].id} --media FILE`.")
    return f"{len(recordings):,} found, none missing."


def _index(library: Library) -> str:
    library.index.close()  # So that its files are read and checked again.
    library.index.open()
    return "Whole and up to date."


def _embedder(library: Library) -> str:
    languages = library.languages(None) or {"en"}
    for language in languages:
        library.embedder(language).embed(["A test."])
    return f"{', '.join(sorted({embedder_name(library.settings, language) for language in languages}))} works."


def _voices(library: Library) -> str:
    """Without the speaker model, audio is still added."""
    from talktree.transcript.speech.voice_encoder import MISSING, load_voice_encoder

    model = library.settings.voice_model
    return f"{model or 'CAM++'} works." if load_voice_encoder(model) else MISSING


def _chat(writer: Writer) -> str:
    if not (model := writer.model):
        if writer.library.settings.base_url:
            raise ModelError("TALKTREE_BASE_URL is set, but no model. Set TALKTREE_MODEL to one that the server has.")
        return "None. Answers are made of the recording's own words; TALKTREE_MODEL=builtin downloads one (1.9 GB)."
    model.check()
    hint = " If its server allows more, set TALKTREE_CONTEXT_TOKENS." * (model.context_note or "").endswith("assumed")
    return f"{model.name} replies. Its context is {model.context_note}.{hint}"
