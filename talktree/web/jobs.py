"""Slow work that goes on in the background, with progress that its visitor can watch and cancel."""

import logging
import secrets
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from talktree.api import Talktree
from talktree.errors import TalktreeError
from talktree.results import Estimate, Recording
from talktree.web.uploads import Uploads

UNEXPECTED = "Something went wrong. The server's log says what."
_AT_ONCE = 3
"""So that a transcript needn't wait for a transcription and a model's work."""


class _CancelledError(Exception):
    pass


@dataclass
class Job:
    name: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    stage: str = "Waiting"
    share: float = 0.0
    added: list[str] = field(default_factory=list)
    known: int = 0
    """How many of `added` the library had already."""
    errors: list[str] = field(default_factory=list)
    estimate: Estimate | None = None
    """What the model's work on several recordings would take. It waits for the visitor's word."""
    cancelled: bool = False
    done: bool = False

    def progress(self, stage: str, share: float) -> None:
        if self.cancelled:
            raise _CancelledError
        self.stage, self.share = stage, share


class Jobs:
    def __init__(self, app: Talktree, uploads: Uploads) -> None:
        self._app, self._uploads = app, uploads
        self._jobs: dict[tuple[str, str], Job] = {}
        self._pool = ThreadPoolExecutor(_AT_ONCE, "job")

    def of(self, visitor: str) -> list[Job]:
        return [job for (owner, _), job in self._jobs.copy().items() if owner == visitor]

    def dismiss(self, visitor: str, id: str) -> None:
        """Forget a job, and cancel it if it is running."""
        if job := self._jobs.pop((visitor, id), None):
            job.cancelled = True

    def close(self) -> None:
        for visitor, id in self._jobs.copy():
            self.dismiss(visitor, id)
        self._pool.shutdown(wait=False)

    def add_upload(self, visitor: str, name: str, upload: str, collection: str | None) -> Job:
        folder = self._uploads.take(upload)

        def work(job: Job) -> None:
            paths = sorted(folder.glob("*"))
            for added in self._app.add_all(
                paths, collection=collection, copy=True, upgrade=False, progress=job.progress
            ):
                if added.recording:
                    job.added.append(added.recording.id)
                    job.known += added.known
                else:
                    job.errors.append(str(added.error))
            self._follow_up(job)

        return self._start(visitor, name, work, folder)

    def add_one(self, visitor: str, name: str, add: Callable[[Job], Recording]) -> Job:
        def work(job: Job) -> None:
            job.added.append(add(job).id)
            self._follow_up(job)

        return self._start(visitor, name, work)

    def upgrade(self, visitor: str, name: str, ids: list[str]) -> Job:
        return self._start(visitor, name, lambda job: self._upgrade(job, ids))

    def _follow_up(self, job: Job) -> None:
        due = [id for id in job.added if self._app.model and self._app.recording(id).written_by != self._app.model]
        if len(due) > 1:
            costs = [self._app.estimate(id) for id in due]
            job.estimate = Estimate(sum(cost.calls for cost in costs), sum(cost.tokens for cost in costs))
        else:
            self._upgrade(job, due)

    def _upgrade(self, job: Job, ids: Iterable[str]) -> None:
        for id in ids:
            self._app.upgrade(id, job.progress)

    def _start(self, visitor: str, name: str, work: Callable[[Job], None], folder: Path | None = None) -> Job:
        job = Job(name)
        self._jobs[visitor, job.id] = job
        self._pool.submit(_run, job, work, folder)
        return job


def _run(job: Job, work: Callable[[Job], None], folder: Path | None) -> None:
    try:
        job.progress("Starting", 0.0)
        work(job)
    except _CancelledError:
        pass
    except TalktreeError as error:
        job.errors.append(str(error))
    except Exception:
        logging.getLogger(__name__).exception("A background job failed.")
        job.errors.append(UNEXPECTED)
    finally:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        job.done = True
