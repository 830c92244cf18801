"""Adding polymers and values, and the jobs that do it."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse
from pydantic import Field

from polyscreen.errors import InvalidInput
from polyscreen.screening import (
    datasets,
    generating,
    jobs,
    loading,
    measurements,
    models,
    stack,
    switching,
)
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.datasets import find_dataset
from polyscreen.sources.measurements import Rejected
from polyscreen.sources.table import read_polymers
from polyscreen.store.jobs import Job, get_job
from polyscreen.store.polymers import collection_members
from polyscreen.web.answers import FileFormat, Rows, download, rows_of
from polyscreen.web.parameters import Count, Id, Strict
from polyscreen.web.uploads import (
    BODY_IS_A_FILE,
    LARGEST_READ_AT_ONCE,
    LARGEST_TABLE,
    MOST_ROWS,
    Upload,
    at_most,
)
from polyscreen.web.workspaces import Lent

router = APIRouter(tags=["Filling the database"])

MOST_REJECTED_VALUES = 10_000


class JobStatus(Strict):
    id: int
    kind: str
    description: str
    state: str
    """running, done, failed, cancelled or interrupted"""
    queued: bool
    """Whether it is left to the workers, or waits for its turn"""
    total: int
    added: int
    known: int
    rejected: int
    rate: float | None
    seconds_left: float | None
    error: str | None


class Imported(Strict):
    counts: Rows
    rejected: int
    rejections: list[dict[str, Any]]
    """The first 10,000"""


class Generation(Strict):
    count: Annotated[int, Field(ge=1, le=MOST_ROWS)]
    seed: int = 0
    collection: str = "generated"
    parents: str | None = None
    """A collection to break up, instead of the catalogue"""
    elements: list[str] = Field(default=[])
    min_atoms: int | None = None
    max_atoms: int | None = None
    enumerate: bool = False


class Consent(Strict):
    accept_non_commercial: bool = False
    train_on_raw: bool = False


@router.post(
    "/uploads/polymers", status_code=202, max_body_size=LARGEST_TABLE, openapi_extra=BODY_IS_A_FILE
)
def load(
    request: Request,
    file: Upload,
    workspace: Lent,
    collection: str | None = None,
    column: str | None = None,
    sheet: str | None = None,
) -> JobStatus:
    """Start loading the file in the body, with the workers or else on this machine."""
    rows = at_most(read_polymers(file, column, sheet), MOST_ROWS)
    name = collection or loading.default_collection(file)
    return _started(request, workspace, loading.load(workspace, rows, name, queue=True))


@router.post("/uploads/values", max_body_size=LARGEST_READ_AT_ONCE, openapi_extra=BODY_IS_A_FILE)
def import_values(
    file: Upload,
    workspace: Lent,
    units: Annotated[tuple[str, ...], Query(description="Where the file has none: `tg=C`")] = (),
    method: Literal["experiment", "dft", "md"] | None = None,
    source: str | None = None,
    collection: str | None = None,
    column: str | None = None,
    sheet: str | None = None,
) -> Imported:
    """Store the measured or simulated values of the file in the body."""
    rejections: list[dict[str, Any]] = []
    notes: list[str] = []

    def reject(row: Rejected) -> None:
        if len(rejections) < MOST_REJECTED_VALUES:
            rejections.append(row._asdict())

    pairs = (text.rpartition("=") for text in units)
    tally = measurements.import_values(
        workspace,
        file,
        reject=reject,
        note=notes.append,
        units={key.strip() or "*": unit.strip() for key, _, unit in pairs},
        method=method,
        source=source,
        collection=collection,
        column=column,
        sheet=sheet,
    )
    counts = rows_of(tally.table(), notes)
    return Imported(counts=counts, rejected=tally.rejected, rejections=rejections)


@router.post("/generate", status_code=202)
def generate(request: Request, workspace: Lent, body: Generation) -> JobStatus:
    """Start generating hypothetical polymers."""
    options = body.model_dump(exclude={"collection"}, exclude_none=True)
    if body.parents is not None:
        most = generating.MOST_PARENTS + 1
        options["parents"] = collection_members(workspace.db, body.parents, most)
    recipe = generating.plan_generation(workspace, **options)
    job = generating.generate(workspace, recipe, body.collection, queue=True)
    return _started(request, workspace, job)


@router.get("/jobs")
def list_jobs(workspace: Lent, limit: Count = 20) -> Rows:
    """List the running jobs, then the latest."""
    return rows_of(jobs.list_jobs(workspace, limit))


@router.get("/jobs/{job}")
def job_status(workspace: Lent, job: Id) -> JobStatus:
    """Say how far a job has got."""
    return JobStatus.model_validate(get_job(workspace.db, job), from_attributes=True)


@router.post("/jobs/{job}/cancel")
def cancel(workspace: Lent, job: Id) -> JobStatus:
    """Stop a job. What it has stored stays."""
    jobs.cancel(workspace, job)
    return job_status(workspace, job)


@router.post("/jobs/{job}/retry", status_code=202)
def retry(request: Request, workspace: Lent, job: Id) -> JobStatus:
    """Do the rest of a job that was stopped, or that waits for workers in vain."""
    found = get_job(workspace.db, job)
    if found.state == "running" and not found.queued:
        raise InvalidInput(f"Job {job} is running.")
    return _started(request, workspace, jobs.retry(workspace, job, queue=True))


@router.get("/jobs/{job}/rejects")
def rejects(workspace: Lent, job: Id, limit: Count = 1000) -> Rows:
    """List a job's rejected rows, with their lines and reasons."""
    return rows_of(jobs.rejected_rows(workspace, job, limit))


@router.get("/jobs/{job}/rejects/export", response_class=FileResponse)
def export_rejects(workspace: Lent, job: Id, format: FileFormat = "csv") -> FileResponse:
    """Download all the rejected rows, to mend and load again."""
    return download(jobs.rejected_rows(workspace, job), f"rejected-{job}", format)


@router.get("/status")
def status(workspace: Lent) -> Rows:
    """Show the servers, workers, model and jobs."""
    return rows_of(stack.status(workspace))


@router.get("/models")
def list_models(workspace: Lent) -> Rows:
    """List the models that the database holds."""
    return rows_of(models.list_models(workspace))


@router.post("/models/{model}/use", status_code=202)
def use_model(
    request: Request, workspace: Lent, model: Id | Literal["previous", "shipped"]
) -> JobStatus:
    """Start switching to a listed model. Only the command line takes a folder."""
    return _started(request, workspace, switching.use_model(workspace, str(model), queue=True))


@router.get("/datasets")
def list_datasets() -> Rows:
    """List the public data sets, with their properties and terms."""
    return rows_of(datasets.list_datasets())


@router.post("/datasets/{name}/fetch")
def fetch_dataset(workspace: Lent, name: str, body: Consent) -> Rows:
    """Download a public data set from its publisher, and store it."""
    tally = datasets.fetch_dataset(workspace, find_dataset(name), **body.model_dump())
    return rows_of(tally.table())


def _started(request: Request, workspace: Workspace, job: Job) -> JobStatus:
    request.app.state.runner.see_to(workspace, job.id)
    return JobStatus.model_validate(job, from_attributes=True)
