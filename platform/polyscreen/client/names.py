"""`db.names`: resolving, clustering and curating names."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from polyscreen.client.frames import Folder, Polymers, as_frame, as_rows
from polyscreen.screening.literature.mentions import find_names
from polyscreen.screening.names import curation, lists
from polyscreen.screening.workspace import Workspace
from polyscreen.store.connection import translated_errors


class Names:
    """Each decision returns a sentence that says what it did."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @translated_errors()
    def resolve(
        self, names: Polymers, *, column: str | None = None, dry_run: bool = False
    ) -> pd.DataFrame:
        return as_frame(lists.resolve_names(self._workspace, as_rows(names, column), not dry_run))

    @translated_errors()
    def cluster(
        self, names: Polymers, *, column: str | None = None, dry_run: bool = False
    ) -> pd.DataFrame:
        return as_frame(lists.cluster_names(self._workspace, as_rows(names, column), not dry_run))

    def find(self, file: Folder) -> pd.DataFrame:
        """The polymers that a text, or an export of references, mentions."""
        return as_frame(*find_names(Path(file)))

    @translated_errors()
    def merge(self, first: str, second: str) -> str:
        return curation.merge_names(self._workspace, first, second)

    @translated_errors()
    def split(self, names: str | Sequence[str], psmiles: str | None = None) -> str:
        several = [names] if isinstance(names, str) else names
        return curation.split_names(self._workspace, several, psmiles)

    @translated_errors()
    def review(self, limit: int | None = None) -> pd.DataFrame:
        return as_frame(curation.review_queue(self._workspace, limit))

    @translated_errors()
    def decide(self, review: int, *, accept: bool) -> str:
        return curation.decide_review(self._workspace, int(review), accept)

    @translated_errors()
    def undo(self, decision: int | None = None) -> str:
        return curation.undo_decision(self._workspace, decision and int(decision))
