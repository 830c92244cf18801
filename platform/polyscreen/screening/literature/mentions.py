"""From the text of papers to their names, and from new structures to stored polymers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from polyscreen.names.mentions import Mention, MentionFinder
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.catalogue import catalogue
from polyscreen.store.connection import Connection
from polyscreen.store.literature import papers
from polyscreen.store.literature.papers import StoredMention

COLLECTION = "literature"
BATCH = 200


@cache
def finder() -> MentionFinder:
    return MentionFinder(name for entry in catalogue() for name in (entry.name, *entry.aliases))


def mentions_in(title: str, abstract: str) -> list[Mention]:
    """As one text, since a title uses the abbreviations that its abstract defines."""
    return finder().find(f"{title}. {abstract}" if title else abstract)


def find_names(path: Path) -> tuple[Table, list[str]]:
    """The mentions in a file, and its unreadable records. It needs no database."""
    from polyscreen.sources.literature.exports import read_export

    export = read_export(path)
    rows = (
        (number, each.text, each.name, str(each.kind), None if each is whole else whole.text)
        for number, paper in enumerate(export.papers, 1)
        for whole in mentions_in(paper.title, paper.abstract)
        for each in (whole, *whole.parts)
    )
    return Table(["paper", "mention", "name", "kind", "in_blend"], rows), export.rejected


def read_papers(workspace: Workspace) -> int:
    """Catch up with whatever is stored and not yet read; count the polymers that this adds."""
    db = workspace.db
    while True:
        with db.transaction():
            unread = papers.take_unread(db, BATCH)
            if not unread:
                break
            _store_mentions(db, {paper: mentions_in(*texts) for paper, *texts in unread})
    structures = papers.unstored_structures(db)
    batches = (structures[start : start + BATCH] for start in range(0, len(structures), BATCH))
    return sum(_store_structures(workspace, batch) for batch in batches)


def _store_mentions(db: Connection, found: dict[int, list[Mention]]) -> None:
    from polyscreen.screening.names import place_names
    from polyscreen.store.names import set_mention_counts

    named = [(paper, *each) for paper, mentions in found.items() for each in _named(mentions)]
    names = list(dict.fromkeys(name for _, name, _, _ in named))
    placed = dict(zip(names, place_names(db, names), strict=True))
    grouped: dict[tuple[int, int], list[tuple[Mention, bool]]] = defaultdict(list)
    for paper, name, mention, in_blend in named:
        if (name_id := placed[name].name_id) is not None:
            # A structure settles the kind: "polystyrenes" are samples of one polymer.
            kind = placed[name].kind if placed[name].psmiles else mention.kind
            grouped[paper, name_id].append((replace(mention, kind=kind), in_blend))
    rows = [
        StoredMention(
            *key,
            times=len(group),
            only_in_blend=all(in_blend for _, in_blend in group),
            kind=str(group[0][0].kind),
            as_written=list(dict.fromkeys(mention.text for mention, _ in group)),
        )
        for key, group in grouped.items()
    ]
    set_mention_counts(db, papers.replace_mentions(db, list(found), rows))


def _named(mentions: list[Mention]) -> Iterator[tuple[str, Mention, bool]]:
    for whole in mentions:
        for mention in (whole, *whole.parts):
            if mention.name:
                yield mention.name, mention, mention is not whole


def _store_structures(workspace: Workspace, structures: list[tuple[str, str]]) -> int:
    from polyscreen.screening.storing import prepare, storing
    from polyscreen.sources.table import PolymerRow
    from polyscreen.store.polymers import Entry, mark_known

    # The entries get no name: an entry's name would outrank a user's later merge or split.
    rows = (PolymerRow(line, psmiles) for line, (_, psmiles) in enumerate(structures))
    entries = [entry for row in rows if isinstance(entry := prepare(workspace, row), Entry)]
    if not entries:
        return 0
    with storing(workspace, entries, COLLECTION) as stored:
        labels = (structures[entry.line][0] for entry in entries)
        mark_known(workspace.db, dict(zip(stored.ids, labels, strict=True)))
    return len(stored.added)
