"""Writing and finding polymers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from polyscreen.store.connection import Connection


class Entry(NamedTuple):
    """A polymer as a user listed it, with what chemistry found out. It survives JSON."""

    line: int
    spelling: str
    name: str | None
    external_id: str | None
    psmiles: str
    composition: Sequence[tuple[str, float]]
    sa_score: float
    heavy_atoms: int
    elements: Sequence[str]
    groups: Sequence[str]
    backbone_groups: Sequence[str]
    screen: str  # hexadecimal


TRAITS = "sa_score, heavy_atoms, is_copolymer, elements, groups, backbone_groups, screen"
_STAGED_TRAITS = (
    "sa_score, heavy_atoms, is_copolymer, string_to_array(elements, ' '),"
    " string_to_array(groups, ' '), string_to_array(backbone_groups, ' '), ('x' || screen)::varbit"
)
_STAGING = {
    "line": "int8",
    "name": "text",
    "psmiles": "text",
    "is_copolymer": "bool",
    "sa_score": "float4",
    "heavy_atoms": "int4",
    "elements": "text",
    "groups": "text",
    "backbone_groups": "text",
    "screen": "text",
}


def find_ids(db: Connection, keys: Iterable[str]) -> dict[str, int]:
    """The ids of those canonical strings that are stored."""
    return dict(
        db.execute(
            "SELECT psmiles, id FROM store.polymers"
            " WHERE store.key(psmiles) = ANY (array(SELECT store.key(unnest(%b::text[]))))",
            [list(keys)],
            prepare=False,  # a plan made while the table was small would scan it
        ).fetchall()
    )


def insert_polymers(db: Connection, entries: Sequence[Entry], hypothetical: bool) -> dict[str, int]:
    """Insert the polymers that are not yet stored, and return their ids."""
    _stage(db, entries)
    # All writers insert in the order of the key, so overlapping loads cannot deadlock.
    return dict(
        db.execute(
            f"INSERT INTO store.polymers (is_hypothetical, psmiles, name, {TRAITS})"
            f' SELECT DISTINCT ON (psmiles COLLATE "C") %s, psmiles, name, {_STAGED_TRAITS}'
            ' FROM staged ORDER BY psmiles COLLATE "C", name IS NULL, line'
            " ON CONFLICT DO NOTHING RETURNING psmiles, id",
            [hypothetical],
        ).fetchall()
    )


def insert_entries(
    db: Connection, entries: Sequence[Entry], ids: Sequence[int], collection: str
) -> None:
    """Record how the user listed these polymers."""
    db.execute(
        "INSERT INTO store.entries SELECT id, %s, spelling, name, external_id"
        " FROM unnest(%b::bigint[], %b::text[], %b::text[], %b::text[])"
        " AS listed (id, spelling, name, external_id) ORDER BY 1, 3, 4, 5 ON CONFLICT DO NOTHING",
        [
            collection,
            list(ids),
            [None if entry.spelling == entry.psmiles else entry.spelling for entry in entries],
            [entry.name for entry in entries],
            [entry.external_id for entry in entries],
        ],
    )


def mark_known(db: Connection, names: dict[int, str | None]) -> None:
    """These stored polymers are no longer just generated ones. A nameless one takes the name."""
    db.execute(
        "UPDATE store.polymers p SET is_hypothetical = false, name = coalesce(p.name, given.name)"
        " FROM unnest(%b::bigint[], %b::text[]) AS given (id, name)"
        " WHERE p.id = given.id AND (is_hypothetical OR p.name IS NULL AND given.name IS NOT NULL)",
        [list(names), list(names.values())],
        prepare=False,
    )


def update_polymers(db: Connection, entries: Sequence[Entry]) -> None:
    """Rewrite the traits of the polymers whose ids are the entries' `line`, where they differ."""
    _stage(db, entries)
    db.execute(
        f"WITH new (id, {TRAITS}) AS (SELECT line, {_STAGED_TRAITS} FROM staged)"
        f" UPDATE store.polymers p SET ({TRAITS}) = ({_qualified('new')}) FROM new"
        f" WHERE p.id = new.id AND ({_qualified('p')}) <> ({_qualified('new')})"
    )


def named_by_user(db: Connection, name: str) -> list[tuple[str, str | None]]:
    """The canonical form and the spelling of the polymers (two at most) loaded under this name."""
    return db.execute(
        "SELECT psmiles, (SELECT spelling FROM store.entries e WHERE polymer_id = id"
        "   AND lower(e.name) = lower(btrim(%(name)s)) ORDER BY length(spelling) LIMIT 1)"
        " FROM store.polymers WHERE id = ANY ((SELECT store.named_by_user(%(name)s))::bigint[])",
        {"name": name},
    ).fetchall()


def collection_names(db: Connection) -> list[str]:
    # One step in the index for each collection, where DISTINCT would read every entry.
    rows = db.execute(
        "WITH RECURSIVE names (name) AS (SELECT min(collection) FROM store.entries UNION ALL"
        " SELECT (SELECT min(collection) FROM store.entries WHERE collection > names.name)"
        " FROM names WHERE name IS NOT NULL) SELECT name FROM names WHERE name IS NOT NULL"
    )
    return [name for (name,) in rows]


def collection_members(db: Connection, collection: str, limit: int) -> list[str]:
    rows = db.execute(
        "SELECT psmiles FROM store.polymers"
        " WHERE id IN (SELECT polymer_id FROM store.entries WHERE collection = %s)"
        ' ORDER BY psmiles COLLATE "C" LIMIT %s',
        [collection, limit],
    )
    return [psmiles for (psmiles,) in rows]


def _qualified(table: str) -> str:
    return ", ".join(f"{table}.{column}" for column in TRAITS.split(", "))


def _stage(db: Connection, entries: Sequence[Entry]) -> None:
    columns = ", ".join(f"{name} {kind}" for name, kind in _STAGING.items())
    db.execute(f"CREATE TEMPORARY TABLE IF NOT EXISTS staged ({columns}) ON COMMIT DELETE ROWS")
    db.execute("DELETE FROM staged")
    with db.cursor().copy("COPY staged FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(list(_STAGING.values()))
        for entry in entries:
            copy.write_row(_staged_row(entry))


def _staged_row(entry: Entry) -> tuple[Any, ...]:
    return (
        entry.line,
        entry.name,
        entry.psmiles,
        "{" in entry.psmiles,
        entry.sa_score,
        entry.heavy_atoms,
        " ".join(entry.elements),
        " ".join(entry.groups),
        " ".join(entry.backbone_groups),
        entry.screen,
    )
