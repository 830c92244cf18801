"""`db.literature`: feeds, papers and what they mention."""

from datetime import date
from pathlib import Path

import pandas as pd

from polyscreen.client.frames import Folder, as_frame
from polyscreen.screening import literature
from polyscreen.screening.literature import reports
from polyscreen.screening.workspace import Workspace
from polyscreen.store.connection import translated_errors


class Literature:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @translated_errors()
    def add(
        self,
        service: str,
        query: str,
        *,
        every: str = "daily",
        since: date | None = None,
        filter: str = "",
    ) -> int:
        """Save a search of crossref, openalex, europepmc or arxiv, and return the feed's id."""
        return literature.add_feed(
            self._workspace, service, query, every=every, since=since, filter=filter
        )

    @translated_errors()
    def remove(self, feed: int) -> None:
        literature.remove_feed(self._workspace, int(feed))

    @translated_errors()
    def run(self, *feeds: int) -> pd.DataFrame:
        return as_frame(literature.run_feeds(self._workspace, list(map(int, feeds))))

    @translated_errors()
    def import_papers(self, *files: Folder) -> pd.DataFrame:
        return as_frame(*literature.import_papers(self._workspace, list(map(Path, files))))

    @translated_errors()
    def new(self, days: int = 7) -> pd.DataFrame:
        return as_frame(reports.new_polymers(self._workspace, days))

    @translated_errors()
    def papers(
        self, polymer: str | None = None, *, days: int | None = None, limit: int | None = None
    ) -> pd.DataFrame:
        papers = reports.list_papers(self._workspace, polymer, days=days, limit=limit)
        return as_frame(papers)

    @translated_errors()
    def list(self) -> pd.DataFrame:
        return as_frame(reports.list_feeds(self._workspace))
