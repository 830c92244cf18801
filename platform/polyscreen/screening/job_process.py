"""One of the processes that a command starts to work through its own job."""

import os
import sys
import threading
import time

from polyscreen.garbage import collect_rarely
from polyscreen.screening.chunks import MODEL_STAGES, warm_up, work_on
from polyscreen.screening.patience import patiently
from polyscreen.screening.workspace import Workspace
from polyscreen.settings import has_gpu
from polyscreen.store.chunks import Stage, waiting_chunks


def work_until_stopped(job: int, first: bool) -> None:
    workspace = Workspace()
    stages: list[Stage] = ["chemistry"]
    if first or not has_gpu():  # one process feeds a GPU, and the others feed that process
        stages += MODEL_STAGES
        patiently(lambda: warm_up(workspace))

    def work_on_next() -> bool:
        waiting = waiting_chunks(workspace.db, stages, limit=4, job=job)
        return any(work_on(workspace, chunk, stages) for chunk in waiting)

    while True:
        if not patiently(work_on_next):
            time.sleep(0.05)


def _exit_with_parent() -> None:
    os.read(0, 1)  # returns when the parent's end of the pipe closes, however the parent ended
    os._exit(0)


if __name__ == "__main__":
    collect_rarely()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    work_until_stopped(int(sys.argv[1]), first=sys.argv[2] == "0")
