"""The names that match what a user has typed so far, and those of one polymer."""

from polyscreen.store.connection import Connection, scalar

# Part of a name is looked for among this many of the users' own names, and a whole one in all.
NAMES_SCANNED = 20_000
_PUNCTUATION = " ()[],-"


def names_containing(db: Connection, text: str, limit: int) -> list[tuple[str, str | None, str]]:
    """Each polymer's best matching name, its usual name and its structure; the closest first."""
    place = "strpos(translate(lower(name), %(skip)s, ''), translate(lower(%(text)s), %(skip)s, ''))"
    return db.execute(
        f"""WITH found (name, label, psmiles, polymer_id, closeness, mentions) AS (
               SELECT %(text)s, NULL, NULL, unnest(store.named_by_user(%(text)s)), -1, 0
               UNION ALL
               SELECT %(text)s, cluster, psmiles, NULL, 0, 0 FROM resolve_name(%(text)s)
               UNION ALL
               SELECT name, label, psmiles, NULL, least({place}, 2), mentions
               FROM store.names JOIN store.name_clusters c ON c.id = cluster_id WHERE {place} > 0
               UNION ALL
               (SELECT name, NULL, NULL, polymer_id, least({place}, 2), 0
                FROM (SELECT * FROM store.entries WHERE name IS NOT NULL LIMIT %(scanned)s) own
                WHERE {place} > 0 ORDER BY 5, length(name) LIMIT %(limit)s)
           ), best AS (
               SELECT DISTINCT ON (3) f.name, coalesce(label, p.name) AS label,
                      coalesce(f.psmiles, p.psmiles) AS psmiles, closeness, mentions
               FROM found f LEFT JOIN store.polymers p ON p.id = polymer_id
               ORDER BY 3, closeness, f.name <> label, length(f.name)
           )
           SELECT name, label, psmiles FROM best WHERE psmiles IS NOT NULL
           ORDER BY closeness, mentions DESC, length(name), name LIMIT %(limit)s""",
        {"text": text, "limit": limit, "scanned": NAMES_SCANNED, "skip": _PUNCTUATION},
        prepare=False,
    ).fetchall()


def names_of(db: Connection, psmiles: str, limit: int) -> list[str]:
    """The usual name first, and then the most mentioned."""
    rows = db.execute(
        "SELECT name FROM store.name_clusters c JOIN store.names n ON n.cluster_id = c.id"
        " WHERE store.key(psmiles) = store.key(%s)"
        " ORDER BY parent_id IS NOT NULL, name <> label, mentions DESC, n.id LIMIT %s",
        [psmiles, limit],
    )
    return [name for (name,) in rows]


def monomer_unit(db: Connection, psmiles: str) -> str | None:
    """The unit as its monomer gives it: polyethylene's has two carbons, and its key has one."""
    query = "SELECT unit FROM store.name_clusters WHERE store.key(psmiles) = store.key(%s)"
    unit: str | None = scalar(db, query + " ORDER BY id LIMIT 1", [psmiles])
    return unit
