"""What is new, and which papers mention a polymer."""

import re

from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.store.literature import lookups


def list_feeds(workspace: Workspace) -> Table:
    return Table(*lookups.feeds(workspace.db))


def new_polymers(workspace: Workspace, days: int = 7) -> Table:
    """The polymers whose first paper was stored in the last `days`; new structures first."""
    return Table(*lookups.first_mentioned_within(workspace.db, days))


def list_papers(
    workspace: Workspace,
    polymer: str | None = None,
    *,
    days: int | None = None,
    limit: int | None = None,
) -> Table:
    """The latest first. `polymer` is a structure or a name, with or without a known structure."""
    clusters = None if polymer is None else _clusters(workspace, polymer)
    return Table(*lookups.papers(workspace.db, clusters, days, limit))


def _clusters(workspace: Workspace, polymer: str) -> list[int]:
    named = [] if "*" in polymer else lookups.clusters_named(workspace.db, polymer)
    # A blend is named by its spelled-out parts, and these differ from paper to paper.
    if re.search("[/:]", polymer) and (blends := lookups.blends_written_as(workspace.db, polymer)):
        return named + blends
    if len(named) == 1:
        return named
    from polyscreen.screening.reading import read_polymer

    # This also explains what is wrong with an ambiguous or unknown name.
    return lookups.clusters_with_structure(workspace.db, read_polymer(workspace, polymer).psmiles)
