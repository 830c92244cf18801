"""Running a job on this machine's cores, and listing, cancelling and retrying jobs."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from typing import Any

from polyscreen.errors import InvalidInput, PolyscreenError
from polyscreen.progress import Progress
from polyscreen.screening.patience import patiently
from polyscreen.screening.proposing import shortfall_note
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.settings import ONE_PER_CORE, usable_cores
from polyscreen.store import chunks, jobs
from polyscreen.store.jobs import Job

DEATHS_WITHOUT_PROGRESS = 3


@contextlib.contextmanager
def creating_job(
    workspace: Workspace, kind: str, description: str, parameters: Mapping[str, Any], queue: bool
) -> Iterator[int]:
    """The job exists, with all the chunks that the block adds, or not at all."""
    db = workspace.db
    with db.transaction():
        job = jobs.create_job(db, kind, description, parameters, queue)
        yield job
        chunks.add_chunks(db, job, "finish", [{}])


def run(workspace: Workspace, job_id: int, progress: Progress | None = None) -> Job:
    """Work through a job, unless it is for the workers, who find it on their own."""
    job = jobs.get_job(workspace.db, job_id)
    if job.queued:
        return job
    try:
        job = _supervise(workspace, job_id, progress)
    except KeyboardInterrupt:
        workspace.close()  # it may have been in mid-statement
        jobs.set_state(workspace.db, job_id, "cancelled")
        raise
    finally:
        workspace.close()  # which also gives up the job
    if job.state != "done":
        raise PolyscreenError(
            f"Job {job.id} {'failed: ' + job.error if job.error else 'was cancelled.'}\n"
            f"{job.done:,} of {job.total:,} rows are done and kept. "
            f"`polyscreen jobs retry {job.id}` does the rest."
        )
    return job


def summary(job: Job) -> Table:
    state = "queued" if job.queued and job.state == "running" else job.state
    counts = (job.id, job.description, state, job.total, job.added, job.known, job.rejected)
    short = job.kind == "generate" and job.state == "done" and job.done < job.total
    columns = ["job", "name", "state", "rows", "added", "known", "rejected"]
    return Table(columns, [counts], [shortfall_note(job.done)] if short else [])


def list_jobs(workspace: Workspace, limit: int = 20) -> Table:
    columns = [
        *("id", "kind", "description", "state", "total", "added", "known", "rejected"),
        *("rate", "seconds_left", "error"),
    ]
    recent = jobs.recent_jobs(workspace.db, limit)
    return Table(columns, [[getattr(job, column) for column in columns] for job in recent])


def rejected_rows(workspace: Workspace, job: int, limit: int | None = None) -> Table:
    """In a form that loads again, once mended."""
    jobs.get_job(workspace.db, job)
    return Table(
        ["line", "input", "name", "id", "error"], jobs.rejections(workspace.db, job, limit)
    )


def cancel(workspace: Workspace, job: int) -> None:
    """What is stored stays, and the rest waits for a retry."""
    if (state := jobs.get_job(workspace.db, job).state) not in ("running", "interrupted"):
        raise InvalidInput(f"Job {job} is not running: it is {state}.")
    jobs.set_state(workspace.db, job, "cancelled")


def remove(workspace: Workspace, job: int) -> None:
    """The polymers that it stored stay."""
    if jobs.get_job(workspace.db, job).state == "running":
        raise InvalidInput(f"Job {job} is running. Cancel it first.")
    jobs.remove_job(workspace.db, job)


def retry(
    workspace: Workspace, job: int, queue: bool | None = None, progress: Progress | None = None
) -> Job:
    """Do the rest of a job: where it ran before, unless `queue` says."""
    found = jobs.get_job(workspace.db, job)
    if found.state == "done":
        raise InvalidInput(f"Job {job} is done.")
    jobs.reopen(workspace.db, job, found.queued if queue is None else queue)
    return run(workspace, job, progress)


def _supervise(workspace: Workspace, job_id: int, progress: Progress | None) -> Job:
    def look() -> Job:
        jobs.set_owned(workspace.db, job_id)  # again and again, as the connection may be new
        return jobs.get_job(workspace.db, job_id)

    count = min(usable_cores(), max(1, chunks.count_chunks(workspace.db, job_id) - 1))
    processes = [_start_process(workspace, job_id, index) for index in range(count)]
    deaths, mark = 0, None
    try:
        while (job := patiently(look)).state == "running":
            if progress:
                progress(job.done, job.total)
            for index, process in enumerate(processes):
                if process.poll() is not None:
                    before, mark = mark, patiently(lambda: chunks.activity(workspace.db, job_id))
                    deaths = deaths + 1 if mark == before else 1
                    if deaths >= DEATHS_WITHOUT_PROGRESS * count:
                        reason = f"Its processes keep ending, with status {process.returncode}."
                        jobs.set_state(workspace.db, job_id, "failed", reason)
                    process.communicate()
                    processes[index] = _start_process(workspace, job_id, index)
            time.sleep(0.2)
    finally:
        for process in processes:
            process.kill()
            process.communicate()
    return job


def _start_process(workspace: Workspace, job: int, index: int) -> "subprocess.Popen[bytes]":
    # A new interpreter, since a fork is unsafe under torch, and multiprocessing's other ways
    # would run the user's script again.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "polyscreen.screening.job_process", str(job), str(index)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=workspace.settings.environment() | ONE_PER_CORE,
        start_new_session=True,  # Ctrl-C is for the command alone
    )
