"""Adding in the background. Jobs and their files are kept in the data folder, so they go on after a restart."""

import logging
import secrets
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, cast

from filelock import FileLock, Timeout
from pydantic import AfterValidator, BaseModel, Field

from talktree.api import AddOptions, Talktree
from talktree.api.adding import KNOWN
from talktree.errors import InputError, NotFoundError, StorageError, TalktreeError
from talktree.library.fields import well_formed
from talktree.results import Added, Estimate, FileReport
from talktree.web.errors import UNEXPECTED, page_message
from talktree.web.uploads import Uploads

_AT_ONCE = 3
"""So that a transcript needn't wait for a transcription."""
_MOST_CRASHES = 3
_STOP_SECONDS = 2
_PASTED = "pasted.txt"


WellFormed = Annotated[str, AfterValidator(well_formed)]


class _InterruptedError(Exception):
    pass


class Options(BaseModel):
    title: WellFormed | None = None
    collection: WellFormed | None = None
    language: WellFormed | None = None
    encoding: WellFormed | None = None
    speakers: int | None = None


class Job(BaseModel):
    kind: Literal["files", "text", "sample"]
    name: str
    options: Options = Options()
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    stage: str = "Waiting"
    share: float = 0.0
    added: list[str] = []
    """The ids of its recordings, whether they are new or were known."""
    new: list[str] = []
    files: dict[str, FileReport] = {}
    noteworthy: bool = False
    """Some file failed, was skipped, was in doubt or changed a known recording."""
    error: str | None = None
    estimate: Estimate | None = None
    """What the model's work on several recordings would take. It waits for the visitor's word."""
    retryable: bool = False
    """It failed through no fault of its files, which are kept until it is dismissed."""
    crashes: int = 0
    cancelled: bool = False
    done: bool = False


@dataclass
class _Run:
    job: Job
    lock: FileLock
    """Tells other servers of this library that the job is taken. The system lets go of it if this one dies."""
    future: Future[None] = field(default_factory=Future)


class Jobs:
    def __init__(self, app: Talktree, uploads: Uploads) -> None:
        self._app, self._uploads, self._table = app, uploads, app.job_table
        self._runs: dict[str, _Run] = {}
        self._lock, self._stopping = threading.RLock(), False
        self._pool = ThreadPoolExecutor(_AT_ONCE, "job")

    def resume(self) -> None:
        """Go on with the jobs that no server is running, and erase the files of those that are gone."""
        for job in map(Job.model_validate_json, self._table.all()):
            if not job.done:
                self._take(job.id)
        for folder in self._uploads.jobs.glob("*/"):
            with suppress(Timeout), self._file_lock(folder.name).acquire(timeout=0):
                if not self._table.get(folder.name):
                    self._erase_files(folder.name)

    def of(self, visitor: str) -> list[Job]:
        with self._lock:
            jobs = [Job.model_validate_json(state) for state in self._table.of(visitor)]
            for job in jobs:
                if not job.done:
                    self._take(job.id)
            return [run.job.model_copy(deep=True) if (run := self._runs.get(job.id)) else job for job in jobs]

    def add_upload(self, visitor: str, name: str, upload: str, options: Options) -> Job:
        folder = self._uploads.take(upload)
        folder.mkdir(parents=True, exist_ok=True)
        return self._create(visitor, Job(kind="files", name=name, options=options), folder.rename)

    def add_text(self, visitor: str, text: str, options: Options) -> Job:
        """Text that can't be read is refused at once, while its visitor still has it."""
        self._app.check_text(text, **_add_options(options))

        def write(files: Path) -> None:
            files.mkdir()
            (files / _PASTED).write_bytes(text.encode())

        return self._create(visitor, Job(kind="text", name=options.title or "Pasted text", options=options), write)

    def add_sample(self, visitor: str) -> Job:
        return self._create(visitor, Job(kind="sample", name="The sample"), Path.mkdir)

    def dismiss(self, visitor: str, id: str) -> None:
        """Cancel a job that is running, and forget one that isn't."""
        with self._lock:
            if not any(job.id == id for job in self.of(visitor)):
                return
            if run := self._runs.get(id):
                run.job.cancelled, run.job.stage = True, "Cancelling"
                self._save(run.job)
                if run.future.cancel():
                    self._run(run)
            else:
                self._table.delete(id)
                self._erase_files(id)

    def retry(self, visitor: str, id: str) -> None:
        with self._lock:
            if not (job := next((job for job in self.of(visitor) if job.id == id and job.retryable), None)):
                raise NotFoundError("Its files are gone. Send them again.")
            job.done, job.retryable, job.error, job.crashes, job.stage = False, False, None, 0, "Waiting"
            self._save(job)
            self._take(id)

    def close(self) -> None:
        """Interrupt the jobs. The next server goes on with them."""
        with self._lock:
            self._stopping, runs = True, list(self._runs.values())
            for run in runs:
                run.job.crashes = 0
                self._save(run.job)
        wait([run.future for run in runs], _STOP_SECONDS)
        self._pool.shutdown(wait=False)

    def _create(self, visitor: str, job: Job, fill: Callable[[Path], object]) -> Job:
        with self._lock, self._file_lock(job.id):
            fill(self._files(job.id))
            self._table.add(job.id, visitor, job.model_dump_json())
        self._take(job.id)
        return job

    def _take(self, id: str) -> None:
        with self._lock, suppress(Timeout):
            if id in self._runs or self._stopping:
                return
            (lock := self._file_lock(id)).acquire(timeout=0)
            if not (state := self._table.get(id)) or (job := Job.model_validate_json(state)).done:
                lock.release()
                return
            run = self._runs[id] = _Run(job, lock)
            run.future = self._pool.submit(self._run, run)

    def _run(self, run: _Run) -> None:
        job = run.job
        try:
            self._work(job)
        except _InterruptedError:
            pass
        except TalktreeError as error:
            job.error, job.retryable = page_message(error), not isinstance(error, InputError)
        except Exception:
            logging.getLogger(__name__).exception("A background job failed.")
            job.error, job.retryable = UNEXPECTED, True
        else:
            job.done = True
        with self._lock:
            job.done |= job.cancelled or not self._stopping
            job.retryable &= not job.cancelled
            try:
                if job.done:
                    self._save(job)
            except StorageError:  # It stays in memory, so that its visitor sees how it ended.
                return
            finally:
                run.lock.release()
            if job.done and not job.retryable:
                self._erase_files(job.id)
            del self._runs[job.id]

    def _work(self, job: Job) -> None:
        def progress(stage: str, share: float) -> None:
            if job.cancelled or self._stopping:
                raise _InterruptedError
            job.stage, job.share = stage, share

        progress("Starting", 0.0)
        if job.crashes >= _MOST_CRASHES:
            raise TalktreeError("The server died each time that it tried this. It may have too little memory.")
        job.crashes += 1  # Until it ends or is stopped.
        self._save(job)
        options = _add_options(job.options) | AddOptions(progress=progress)
        if job.kind == "files":
            for added in self._app.add_all(sorted(self._files(job.id).iterdir()), upgrade=False, **options):
                self._note(job, added)
        else:
            self._note(job, self._add_one(job, options))
        due = [
            each.id for each in self._app.recordings() if each.id in job.added and each.written_by != self._app.model
        ]
        if len(due) > 1 and self._app.model:
            costs = [self._app.estimate(id) for id in due]
            job.estimate = Estimate(sum(cost.calls for cost in costs), sum(cost.tokens for cost in costs))
        else:
            self._app.upgrade_later(due)

    def _add_one(self, job: Job, options: AddOptions) -> Added:
        before, remarks = self._app.revisions(), list[str]()
        if job.kind == "text":
            text = (self._files(job.id) / _PASTED).read_bytes().decode()
            recording = self._app.add_text(text, upgrade=False, remark=remarks.append, **options)
        else:
            recording = self._app.add_sample(upgrade=False, **options)
        known = recording.id in before
        return Added(job.name, recording, known, status="known" if known else "added", reason=" ".join(remarks))

    def _note(self, job: Job, added: Added) -> None:
        """After a restart the files that this job added come up as known, and keep their first report."""
        with self._lock:
            for file in added.files:
                name = Path(file.path).as_posix().removeprefix(f"{self._files(job.id).as_posix()}/")
                if name not in job.files or job.files[name].status == "failed" or file.status == "paired":
                    job.files[name] = FileReport(name, file.status, page_message(file.reason))
            if added.recording and added.recording.id not in job.added:
                job.added.append(added.recording.id)
                job.new += [added.recording.id] * (not added.known)
            job.retryable |= added.retryable
            job.noteworthy = any(
                file.status != "paired" and file.reason not in ("", KNOWN) for file in job.files.values()
            )
            self._save(job)

    def _save(self, job: Job) -> None:
        self._table.save(job.id, job.model_dump_json(), done=job.done)

    def _files(self, id: str) -> Path:
        return self._uploads.jobs / id / "files"

    def _file_lock(self, id: str) -> FileLock:
        (folder := self._uploads.jobs / id).mkdir(parents=True, exist_ok=True)
        return FileLock(folder / "lock", thread_local=False)

    def _erase_files(self, id: str) -> None:
        shutil.rmtree(self._uploads.jobs / id, ignore_errors=True)


def _add_options(options: Options) -> AddOptions:
    """The collection is only the one that happened to be open, so a known recording isn't moved to it."""
    return cast(AddOptions, options.model_dump() | {"copy": True, "move": False})
