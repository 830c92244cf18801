"""Starting, stopping and inspecting the servers, the workers and the scheduler."""

import sys
from collections.abc import Iterator

from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.services.broker import EmbeddedBroker, broker_url
from polyscreen.services.daemon import Daemon
from polyscreen.services.postgres import EmbeddedPostgres
from polyscreen.settings import has_gpu
from polyscreen.store import jobs, workers
from polyscreen.store.lookups import count_candidates
from polyscreen.store.models import find_model

OWN_PROCESSES = ("scheduler", "worker", "gpu-worker")


def up(workspace: Workspace) -> None:
    settings = workspace.settings
    workspace.migrate()
    broker_url(settings)
    commands = {"scheduler": ["beat"], "worker": ["worker"]}
    if has_gpu():
        commands["worker"] += ["--queues", "chemistry"]
        commands["gpu-worker"] = ["worker", "--queues", "models"]
    for name, arguments in commands.items():
        _start(workspace, Daemon(settings.home, name), arguments)


def down(workspace: Workspace) -> list[str]:
    """Stop what this home runs, and name it. Unfinished jobs go on at the next `up`."""
    home = workspace.settings.home
    workspace.close()
    daemons = [Daemon(home, name) for name in OWN_PROCESSES]
    daemons += [EmbeddedBroker(home).daemon, EmbeddedPostgres(home).daemon]
    return [daemon.name for daemon in daemons if daemon.stop()]


def status(workspace: Workspace) -> Table:
    """Starts nothing."""
    return Table(["item", "state", "detail"], list(_status_rows(workspace)))


def _start(workspace: Workspace, daemon: Daemon, arguments: list[str]) -> None:
    def launch() -> None:
        command = [sys.executable, "-P", "-m", "polyscreen.cli", *arguments]
        daemon.spawn(command, env=workspace.settings.environment(), cwd=daemon.log.parent)

    def ready() -> bool:
        if not daemon.running():
            return False
        name = workers.worker_name(daemon.pid)
        return arguments == ["beat"] or name in workers.connected_workers(workspace.db)

    daemon.ensure(launch, ready)


def _status_rows(workspace: Workspace) -> Iterator[tuple[str, str, str]]:
    settings = workspace.settings

    def state(daemon: Daemon) -> str:
        return "running" if daemon.running() else "stopped"

    postgres = EmbeddedPostgres(settings.home)
    if settings.database_url:
        info = workspace.db.info
        yield "database", "running", f"{info.dbname} on {info.host}:{info.port}"
    else:
        yield "database", state(postgres.daemon), f"embedded, in {postgres.data}"
    if settings.broker_url:
        yield "broker", "external", "set by POLYSCREEN_BROKER_URL"
    else:
        yield "broker", state(EmbeddedBroker(settings.home).daemon), "embedded"
    yield "scheduler", state(Daemon(settings.home, "scheduler")), "the one that `up` starts"
    if not settings.database_url and not postgres.daemon.running():
        return
    db = workspace.db
    connected = workers.connected_workers(db)
    for name, queues in connected.items():
        yield "worker", "running", f"{name}: {queues}"
    if not connected:
        yield "worker", "stopped", "`polyscreen up` starts one"
    model = find_model(db, "active")
    yield "model", model.name, f"{len(model.keys)} properties"
    yield "polymers", str(count_candidates(db)), ""
    for job in jobs.recent_jobs(db, 5):
        waits = job.state == "running" and job.queued and not connected
        shown = "waiting for a worker" if waits else job.state
        yield f"job {job.id}", shown, f"{job.kind} {job.description}: {describe_job(job)}"


def describe_job(job: jobs.Job) -> str:
    parts = [f"{job.done:,} of {job.total:,}"]
    if job.rejected:
        parts.append(f"{job.rejected:,} rejected")
    if job.rate:
        parts.append(f"{job.rate:,.0f} a second")
    if job.seconds_left is not None:
        parts.append(f"{job.seconds_left:,.0f} s left")
    return ", ".join([*parts, *filter(None, [job.error])])
