"""Literature feeds and imports, and what they found."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from polyscreen.errors import InvalidInput
from polyscreen.screening.literature.harvesting import harvest, today
from polyscreen.screening.literature.mentions import BATCH, read_papers
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.literature.services import SERVICES
from polyscreen.store.literature import feeds
from polyscreen.store.literature.papers import save_papers

LONGEST_QUERY = 1000  # Europe PMC takes 1,500 characters, and OpenAlex 4 KB of URL
FIRST_DAYS = 7
_UNITS = {"m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "d": 86400, "day": 86400}
_UNITS |= {"w": 604800, "week": 604800}
_SCHEDULES = {"hourly": "1h", "daily": "1d", "weekly": "1w"}


def add_feed(
    workspace: Workspace,
    service: str,
    query: str,
    *,
    every: str = "daily",
    since: date | None = None,
    filter: str = "",
) -> int:
    """Save a search and give its id. Nothing is contacted until it runs."""
    if service not in SERVICES:
        raise InvalidInput(f"There is no service {service!r}. Use one of: {', '.join(SERVICES)}.")
    query, filter = " ".join(query.split()), filter.strip()
    if not query or len(query + filter) > LONGEST_QUERY or not (query + filter).isprintable():
        raise InvalidInput(
            f"A query and its filter need 1 to {LONGEST_QUERY} printable characters."
        )
    if filter and not SERVICES[service].takes_filter:
        raise InvalidInput(f"{SERVICES[service].label} has no filters: put the terms in the query.")
    since = since or today() - timedelta(FIRST_DAYS)
    if not date(1900, 1, 1) <= since <= today() + timedelta(1):
        raise InvalidInput(f"A feed begins between 1900 and today, not on {since}.")
    interval = _interval(every)
    return feeds.save_feed(workspace.db, service, query, filter, interval, min(since, today()))


def _interval(text: str) -> timedelta:
    wording = text.strip().lower()
    found = re.fullmatch(r"(\d{1,4}) ?([a-z]+?)s?", _SCHEDULES.get(wording, wording))
    if not found or not int(found[1]) or found[2] not in _UNITS or found[0].endswith("ms"):
        raise InvalidInput(f"Cannot read the schedule {text!r}. Write daily, weekly, 6h or 3d.")
    return timedelta(seconds=int(found[1]) * _UNITS[found[2]])


def remove_feed(workspace: Workspace, feed: int) -> None:
    """Its papers stay."""
    _check_exist(workspace, [feed])
    feeds.delete_feed(workspace.db, feed)


def _check_exist(workspace: Workspace, ids: Sequence[int]) -> None:
    if missing := set(ids).difference(feeds.feed_ids(workspace.db)):
        raise InvalidInput(f"There is no feed {min(missing)}. See `polyscreen literature list`.")


def run_feeds(
    workspace: Workspace,
    ids: Sequence[int] = (),
    *,
    only_due: bool = False,
    seconds: float | None = None,
) -> Table:
    """Harvest these feeds, or all, for at most about `seconds` each. A failure stops no other."""
    db, rows = workspace.db, []
    _check_exist(workspace, ids)
    for id in ids or feeds.feed_ids(db, only_due=only_due):
        # The scheduler skips a feed that is running already; a user waits for it.
        with feeds.exclusively(db, f"feed {id}", wait=not only_due) as is_held:
            feed = feeds.find_feed(db, id)
            if is_held and feed and (feed.is_due or not only_due):
                done = harvest(db, feed, seconds)
                rows.append((id, feed.service, feed.query, done.listed, done.added, done.error))
    columns = ["feed", "service", "query", "listed", "new_papers", "error"]
    return Table(columns, rows, [_added(read_papers(workspace))])


def import_papers(workspace: Workspace, paths: Sequence[Path]) -> tuple[Table, list[str]]:
    """Store the papers in exported files. Also give the records that could not be read."""
    from polyscreen.sources.literature.exports import read_export

    exports = [(path, read_export(path)) for path in paths]
    rows = []
    for path, export in exports:
        batches = (export.papers[at : at + BATCH] for at in range(0, len(export.papers), BATCH))
        source = path.name.encode(errors="replace").decode()
        added = sum(save_papers(workspace.db, batch, source) for batch in batches)
        rows.append((str(path), len(export.papers), added, len(export.rejected)))
    table = Table(
        ["file", "papers", "new_papers", "rejected"], rows, [_added(read_papers(workspace))]
    )
    return table, [problem for _, export in exports for problem in export.rejected]


def _added(polymers: int) -> str:
    return f"New polymers, with fingerprints and predictions: {polymers}."
