"""The job that switches searches to another model."""

from pathlib import Path

from polyscreen.chemistry.canonical import CANONICAL_VERSION
from polyscreen.models.folder import SHIPPED_PREDICTOR
from polyscreen.progress import Progress
from polyscreen.screening.jobs import creating_job, run
from polyscreen.screening.model_folders import active_folders
from polyscreen.screening.models import REFILL_ROWS, register_model
from polyscreen.screening.workspace import Workspace
from polyscreen.store import chunks, jobs, keys, vectors
from polyscreen.store.jobs import Job
from polyscreen.store.models import find_model


def use_model(
    workspace: Workspace,
    reference: str | Path,
    *,
    queue: bool = False,
    progress: Progress | None = None,
) -> Job:
    """Switch to a predictor's folder, a listed id, "previous" or "shipped", once it is filled."""
    db = workspace.db
    keys.require_same_keys(db, CANONICAL_VERSION)
    if reference == "shipped":
        model = register_model(workspace, SHIPPED_PREDICTOR, "shipped")
    elif isinstance(reference, str) and (reference == "previous" or reference.isdecimal()):
        model = find_model(db, reference)
    else:
        folder = Path(reference).expanduser().resolve()
        model = register_model(workspace, folder, folder.name)
    with creating_job(workspace, "refill", model.name, {"model": model.id}, queue) as job:
        jobs.cancel_other_refills(db, job)  # the latest choice stands
        ranges = vectors.unpredicted_ranges(db, model, REFILL_ROWS)
        chunks.add_chunks(db, job, "models", ({"range": span[:2]} for span in ranges))
        jobs.count(db, job, total=sum(count for _, _, count in ranges))
    finished = run(workspace, job, progress)
    active_folders(workspace)  # `predict` follows at once
    return finished
