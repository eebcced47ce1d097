"""One history of edits for each recording, kept in the library so that it outlasts a restart.

A step holds the stored values that its edit replaced. Undoing it swaps them with the present ones, and so does redoing
it. So no edit needs an inverse, and what comes back is exactly what was there.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

import orjson
import zstandard

from talktree.errors import InputError
from talktree.library import voiceprints
from talktree.library.database import Database
from talktree.library.indexing import store_index_rows
from talktree.library.library import Library
from talktree.library.parts import unpack_index_rows, unpack_timeline
from talktree.library.roster import SpeakerRow
from talktree.results.editing import History

MOST_STEPS = 200

Values = dict[str, bytes | None]
"""By name: "part NAME", "column NAME", "names" for what a person said of the speakers, "speakers" for all of them."""

_SPEAKER_COLUMNS = {"names": ("number", "given", "merged_into"), "speakers": SpeakerRow._fields}
_TEXT_COLUMNS = ("language", "words", "written_title", "synopsis", "keywords", "written_by", "embedder")
_TEXT_VALUES = ("speakers", *(f"column {name}" for name in _TEXT_COLUMNS))
_TIME_VALUES = ("column start", "column duration", "column media")


@contextmanager
def undo_step(library: Library, id: str, description: str, *parts: str) -> Iterator[None]:
    """A transaction whose changes to these parts, and to the speakers' names, can be undone as one step."""
    with library.store.changing(id):
        before = _read(library.database, id, ["names", *(f"part {name}" for name in parts)])
        yield
        if replaced := _differing(library.database, id, before):
            _record(library.database, id, description, replaced, changes_text=False)


@contextmanager
def text_step(library: Library, id: str, description: str) -> Iterator[None]:
    """As `undo_step`, for a change of the lines. It keeps all that refers to them, which a model may rewrite later."""
    database = library.database
    with library.store.changing(id):
        before = _read(database, id, [*_TEXT_VALUES, *_part_names(database, id)])
        times = _read(database, id, _TIME_VALUES)
        yield
        changed = _differing(database, id, times)
        # Times are shifted for the media that is about to be attached, so undoing the shift takes that off again.
        _record(
            database, id, description, before | (times if "column start" in changed else changed), changes_text=True
        )
        _mark_text_changed(database, id)


def history(library: Library, id: str) -> History:
    steps = library.database.run("SELECT description, undone FROM history WHERE recording = ? ORDER BY number", id)
    return History([text for text, undone in reversed(steps) if not undone], [text for text, undone in steps if undone])


def undo(library: Library, id: str) -> str:
    return _swap(library, id, undone=False)


def redo(library: Library, id: str) -> str:
    return _swap(library, id, undone=True)


def _swap(library: Library, id: str, *, undone: bool) -> str:
    database = library.database
    with library.store.changing(id):
        embedder = library.store.entry(id).embedder
        steps = database.run(
            "SELECT number, description, changes_text FROM history WHERE recording = ? AND undone = ? ORDER BY number",
            *(id, undone),
        )
        if not steps:
            raise InputError(f"There is nothing to {'redo' if undone else 'undo'} in this recording.")
        step, description, changes_text = steps[0 if undone else -1]
        values = _unpack(database, id, step)
        if changes_text:  # A part that was made since then refers to lines that won't be there.
            values = dict.fromkeys(_part_names(database, id)) | values
        _pack(database, id, step, _read(database, id, values))
        _write(library, id, values)
        database.run("UPDATE history SET undone = NOT undone WHERE number = ?", step)
        if changes_text:
            _index_again(library, id, embedder)
            _mark_text_changed(database, id)
    library.index.update()
    voiceprints.update(library, id)
    return str(description)


def _index_again(library: Library, id: str, replaces: str) -> None:
    sentences, vectors, postings, *rows = library.store.parts(
        id, "sentences", "vectors", "postings", "index places", "index vectors"
    )
    language = library.database.value("SELECT language FROM recordings WHERE id = ?", id)
    timeline = unpack_timeline(sentences, vectors, postings, language)
    store_index_rows(library.store, id, timeline, unpack_index_rows(*rows), replaces=replaces)


def _mark_text_changed(database: Database, id: str) -> None:
    database.run("UPDATE recordings SET text_version = text_version + 1 WHERE id = ?", id)


def _record(database: Database, id: str, description: str, values: Values, *, changes_text: bool) -> None:
    database.run("DELETE FROM history WHERE recording = ? AND undone", id)
    database.run(
        "INSERT INTO history (recording, description, changes_text) VALUES (?, ?, ?)", id, description, changes_text
    )
    _pack(database, id, database.value("SELECT last_insert_rowid()"), values)
    oldest = "SELECT number FROM history WHERE recording = ? ORDER BY number DESC LIMIT -1 OFFSET ?"
    database.run(f"DELETE FROM history WHERE number IN ({oldest})", id, MOST_STEPS)


def _part_names(database: Database, id: str) -> list[str]:
    return [f"part {name}" for (name,) in database.run("SELECT name FROM parts WHERE recording = ?", id)]


def _differing(database: Database, id: str, before: Values) -> Values:
    return {name: before[name] for name, now in _read(database, id, before).items() if now != before[name]}


def _read(database: Database, id: str, names: Collection[str]) -> Values:
    values: Values = {}
    for name in names:
        match name.split(" ", 1):
            case ["part", part]:
                values[name] = database.value("SELECT data FROM parts WHERE recording = ? AND name = ?", id, part)
            case ["column", column]:
                values[name] = orjson.dumps(database.value(f"SELECT {column} FROM recordings WHERE id = ?", id))
            case _:
                columns = _SPEAKER_COLUMNS[name]
                rows = database.run(f"SELECT {', '.join(columns)} FROM speakers WHERE recording = ? ORDER BY 1", id)
                values[name] = orjson.dumps([dict(zip(columns, row, strict=True)) for row in rows])
    return values


def _write(library: Library, id: str, values: Values) -> None:
    database = library.database
    for name, data in values.items():
        kind, _, key = name.partition(" ")
        if data is None:
            database.run("DELETE FROM parts WHERE recording = ? AND name = ?", id, key)
        elif kind == "part":
            library.store.set_parts(id, {key: data})
        elif kind == "column":
            library.store.set(id, **{key: orjson.loads(data)})
        else:
            rows = orjson.loads(data)
            database.run("DELETE FROM speakers WHERE recording = ? AND number >= ?", id, len(rows))
            for row in rows:
                write_speaker(database, id, row)


def write_speaker(database: Database, id: str, row: Mapping[str, object]) -> None:
    """Set these columns of the speaker with that number, who is added if need be."""
    database.run(
        "INSERT OR IGNORE INTO speakers (recording, number, label, named) VALUES (?, ?, '', 0)", id, row["number"]
    )
    statement = f"UPDATE speakers SET {', '.join(f'{name} = ?' for name in row)} WHERE recording = ? AND number = ?"
    database.run(statement, *row.values(), id, row["number"])


def _pack(database: Database, id: str, step: int, values: Values) -> None:
    """Each value is stored as its difference from the first one of that name, so a step takes a few kilobytes."""
    for name, data in values.items():
        if data is not None:
            database.run("INSERT OR IGNORE INTO history_bases VALUES (?, ?, ?)", id, name, data)
            base = _base(database, id, name)
            reach = min(max((len(base) + len(data)).bit_length(), 10), 30)
            how = zstandard.ZstdCompressionParameters.from_level(3, window_log=reach, hash_log=max(reach - 2, 10))
            data = zstandard.ZstdCompressor(dict_data=base, compression_params=how).compress(data)
        database.run("INSERT OR REPLACE INTO history_values VALUES (?, ?, ?)", step, name, data)


def _unpack(database: Database, id: str, step: int) -> Values:
    return {
        name: data and zstandard.ZstdDecompressor(_base(database, id, name)).decompress(data)
        for name, data in database.run("SELECT name, data FROM history_values WHERE step = ?", step)
    }


def _base(database: Database, id: str, name: str) -> zstandard.ZstdCompressionDict:
    data = database.value("SELECT data FROM history_bases WHERE recording = ? AND name = ?", id, name)
    return zstandard.ZstdCompressionDict(data, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
