"""Finding the polymer that a name stands for."""

from polyscreen.chemistry.polymer import parse_polymer
from polyscreen.errors import InvalidPolymer
from polyscreen.sources.catalogue import catalogue
from polyscreen.store.connection import Connection, scalar


def add_catalogue_names(db: Connection) -> None:
    for entry in catalogue():
        cluster = scalar(
            db,
            "INSERT INTO store.name_clusters (label, unit, psmiles) VALUES (%s, %s, %s)"
            " RETURNING id",
            [entry.name, entry.psmiles, parse_polymer(entry.psmiles).psmiles],
        )
        names = [entry.name, *entry.aliases]
        db.execute("INSERT INTO store.names SELECT unnest(%s::text[]), %s", [names, cluster])


def unit_of_name(db: Connection, name: str) -> str | None:
    """The monomer's unit as written, or None if the name is unknown."""
    found = db.execute("SELECT cluster, unit FROM resolve_name(%s)", [name]).fetchall()
    if len(found) > 1:
        meanings = "; ".join(cluster for cluster, _ in found)
        raise InvalidPolymer(f"{name!r} is ambiguous. It may mean: {meanings}.")
    return found[0][1] if found else None


def rekey_names(db: Connection) -> None:
    """Recompute the canonical strings that names are linked to."""
    query = "SELECT id, unit FROM store.name_clusters WHERE unit IS NOT NULL"
    for cluster, unit in db.execute(query).fetchall():
        query = "UPDATE store.name_clusters SET psmiles = %s WHERE id = %s"
        db.execute(query, [parse_polymer(unit).psmiles, cluster])
