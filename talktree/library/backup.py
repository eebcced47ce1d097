"""Back up a library to one ZIP file, and restore it. Both are safe while other processes use the library."""

import filecmp
import secrets
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from talktree.errors import InputError, StorageError
from talktree.library.database import FILE_NAME, RESTORE, DamagedError, Database
from talktree.library.folders import file_lock, own_folder
from talktree.library.library import Library
from talktree.library.media import COPY_NAME, FOLDER, Media, copy_name, writing_whole
from talktree.library.store import Store
from talktree.results import Backup

_COMMENT = b"Talktree backup"
_REVISION_LEAP = 1_000_000
"""More changes than other processes can make during a restore."""


def back_up(library: Library, file: Path, *, all_media: bool) -> Backup:
    if file.exists() and not _is_backup(file):
        raise InputError(f"{file} exists and is no Talktree backup. Choose another name.")
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}. Make it, or choose another.")
    # With this lock, no copy of media comes or goes.
    with library.database.errors(), library.media.lock, _scratch(library.settings.home) as scratch:
        library.database.copy_to(scratch / FILE_NAME)
        with closing(Database(scratch)) as snapshot:
            snapshot.check(f"Nothing was backed up. {RESTORE}")
            for table in ("jobs", "sessions"):
                snapshot.run(f"DELETE FROM {table}")
            files = _media_files(library, Store(snapshot), all_media=all_media)
            summary = _summary(file, Store(snapshot), set(files))
        try:
            with writing_whole(file) as partial:
                partial.touch(0o600)
                with zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
                    archive.comment = _COMMENT
                    archive.write(scratch / FILE_NAME, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
                    for name, path in files.items():
                        archive.write(path, name)
        except OSError as error:
            raise InputError(f"Can't write {file}: {error.strerror}. Check the space and permissions.") from error
    return summary


def _media_files(library: Library, snapshot: Store, *, all_media: bool) -> dict[str, Path]:
    """The files to pack, by their names in the backup. Media from elsewhere becomes a copy in the snapshot."""
    files: dict[str, Path] = {}
    for id, entry in snapshot.entries().items():
        files |= {f"{FOLDER}/{path.name}": path for path in library.media.copies(id)}
        if all_media and entry.media and (path := Path(entry.media)).is_absolute() and path.is_file():
            files[name := f"{FOLDER}/{library.media.unused_name(id, path.suffix).name}"] = path
            with snapshot.changing(id):
                snapshot.set(id, media=name)
    return files


def _summary(file: Path, store: Store, packed: set[str]) -> Backup:
    media = [entry.media for entry in store.entries().values() if entry.media]
    left_out = [path for path in media if path not in packed]
    return Backup(str(file), len(store.entries()), len(media) - len(left_out), left_out)


def restore(home: Path, file: Path, *, replace: bool) -> Backup:
    """Nothing changes until the whole backup is unpacked and checked. The library in `home` may be damaged."""
    if not _is_backup(file):
        raise InputError(f"{file} is not a whole Talktree backup. Give a file that `talktree backup` wrote.")
    with _scratch(home) as scratch:
        names = _unpack(file, scratch)
        with closing(Database(scratch)) as restored:
            restored.check(f"That is the one in {file}, so nothing was restored.")
            with closing(_opened(home)) as live, live.errors():
                store = Store(live)
                media = Media(store, home)
                with file_lock(home, "index"), media.lock:
                    if (there := list(store.entries())) and not replace:
                        raise InputError(
                            f"The library in {home} has recordings. To put the backup in their place, give --replace."
                        )
                    summary = _summary(file, Store(restored), set(names))
                    placed = _move_media(scratch, names, Store(restored), media)
                    _take_over(restored, live, there)
                    restored.copy_to(home / FILE_NAME)
                    for copy in {copy for id in there for copy in media.copies(id)} - placed:
                        copy.unlink()
    return summary


def _unpack(file: Path, scratch: Path) -> list[str]:
    """Returns the names of the media files."""
    try:
        with zipfile.ZipFile(file) as archive:
            media = [
                name
                for name in archive.namelist()
                if name.startswith(f"{FOLDER}/") and COPY_NAME.fullmatch(name.partition("/")[2])
            ]
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(scratch).free:
                raise StorageError(f"There isn't room for the backup in {scratch.parent}. Free some space.")
            archive.extractall(scratch, [FILE_NAME, *media])
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        raise InputError(f"{file} is damaged ({error}), so nothing was restored. Use another backup.") from error
    return media


def _opened(home: Path) -> Database:
    """The library to restore into. One that is too damaged to read is kept under another name."""
    try:
        database = Database(home)
        try:
            database.check()
        except StorageError:
            database.close()
            raise
    except DamagedError:
        aside = f"library-damaged-{time.strftime('%Y%m%d-%H%M%S')}.sqlite"
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                (home / f"{FILE_NAME}{ending}").rename(home / f"{aside}{ending}")
        return Database(home)
    return database


def _move_media(scratch: Path, names: list[str], restored: Store, media: Media) -> set[Path]:
    """A file of the same name and other content is left alone, in case the restore fails. Returns what is needed."""
    placed = set()
    for name in names:
        source, target = scratch / name, media.folder / Path(name).name
        if target.exists() and filecmp.cmp(source, target, shallow=False):
            placed.add(target)
            continue
        id, number = target.name.partition(".")[0], 1
        while target.exists() or (number > 1 and f"{FOLDER}/{target.name}" in names):
            target = media.folder / copy_name(id, source.suffix, number := number + 1)
        with writing_whole(target) as partial:
            shutil.move(source, partial)
        restored.database.run("UPDATE recordings SET media = ? WHERE media = ?", f"{FOLDER}/{target.name}", name)
        placed.add(target)
    played = {Path(entry.media) for entry in restored.entries().values() if entry.media}
    return placed | played


def _take_over(restored: Database, live: Database, there: list[str]) -> None:
    """Make every process that has the library open read all of it again, and rebuild the index."""
    revision = max(int(live.fact("revision")), int(restored.fact("revision"))) + _REVISION_LEAP
    facts = {"library": live.fact("library"), "revision": str(revision), "index": "", "restored": secrets.token_hex(8)}
    with restored.transaction():
        for name, value in facts.items():
            restored.set_fact(name, value)
        restored.run("UPDATE recordings SET revision = ?", revision)
        restored.run_many("INSERT OR IGNORE INTO to_erase VALUES (?)", [(id,) for id in there])
        for table, columns in {"jobs": 4, "sessions": 2}.items():
            marks = ", ".join("?" * columns)
            restored.run_many(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", live.run(f"SELECT * FROM {table}"))


def _is_backup(file: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return archive.comment == _COMMENT
    return False


@contextmanager
def _scratch(home: Path) -> Iterator[Path]:
    """On the library's disk, since the system's temporary folder may be small, and others may read it."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file_lock(home, "backup"):
            folder = own_folder(home, "scratch")
            try:
                for left in folder.glob("tmp*"):  # By a backup that was killed.
                    shutil.rmtree(left)
                yield Path(tempfile.mkdtemp(dir=folder))
            finally:
                shutil.rmtree(folder)
    except OSError as error:
        raise StorageError(f"Can't work in {home}: {error.strerror}. Check its space and permissions.") from error
