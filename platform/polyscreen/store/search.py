"""A search as one SQL statement, which also runs in psql."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from psycopg import sql

from polyscreen.store.conditions import column
from polyscreen.store.connection import Connection
from polyscreen.store.pareto import pareto_steps
from polyscreen.store.samples import last_id, share_passing

SORTABLE_TRAITS = ("sa_score", "heavy_atoms")
IDS_AT_ONCE = 2_000_000
SHORTLIST_PER_ROW = 200
LONGEST_SHORTLIST = 40_000
RAREST_SHORTLISTED = 0.01  # with filters that pass fewer, it is quicker to filter first


class Goal(NamedTuple):
    expression: str
    highest: bool


@dataclass(frozen=True)
class Query:
    """Filter, keep the `limit` nearest if there is a target, keep the Pareto front, and sort."""

    conditions: Mapping[str, str]  # in the user's words -> in SQL
    outputs: Mapping[str, str] = field(default_factory=dict)  # column -> expression
    in_domain: str = "true"  # ranks before the goals
    sort: Goal | None = None
    pareto: Sequence[Goal] = ()  # a statement takes two; for more, see `goal_arrays`
    target: Sequence[float] | None = None  # a fingerprint
    distance: str | None = None  # or else an expression
    limit: int | None = None
    bounds: Collection[str] = ()  # the conditions that read predictions alone

    @property
    def where(self) -> str:
        """A condition on `candidates c`."""
        return "\n    AND ".join(self.conditions.values()) or "true"

    @property
    def near(self) -> bool:
        return self.target is not None or self.distance is not None

    @property
    def columns(self) -> list[str]:
        return ["id", "psmiles", "name", *(["distance"] if self.near else []), *self.outputs]

    @property
    def _limit(self) -> str:
        return "" if self.limit is None else f" LIMIT {self.limit:d}"

    def first_step(self) -> str:
        kept = "MATERIALIZED" if self.near else "NOT MATERIALIZED"
        return f"matches AS {kept} (\n  {self._matches(self._limit)}\n)"

    def statement(self) -> str:
        limit, order, steps = self._limit, self._order(), [self.first_step()]
        if self.pareto:
            steps += pareto_steps()
        # Rank on the predictions alone; names and structures are joined to the chosen rows only.
        ranked = "front" if self.pareto else "matches"
        steps.append(f"chosen AS (SELECT * FROM {ranked} ORDER BY {order}{limit})")
        outputs = [
            value if value == column(name) else f"{value} AS {column(name)}"
            for name, value in self.outputs.items()
        ]
        selected = ", ".join([*self.columns[: 4 if self.near else 3], *outputs])
        steps_text = ",\n".join(steps)
        # The planner takes a front for half the table. OFFSET makes it look each row up.
        looked_up = "LATERAL (SELECT * FROM candidates WHERE id = chosen.id OFFSET 0) c"
        return (
            f"WITH {steps_text}\nSELECT {selected}\n"
            f"FROM chosen JOIN {looked_up if self.pareto else 'candidates'} USING (id)"
            f" ORDER BY {order}"
        )

    def shortlisted(self) -> "Query | None":
        """The same search among the best rows of one table, if that spares a join of two.

        Its result is the true one if it reaches the limit.
        """
        depth = SHORTLIST_PER_ROW * (self.limit or 0)
        if not 0 < depth <= LONGEST_SHORTLIST or self.pareto or self.target:
            return None
        by_trait = self.sort and self.sort.expression in SORTABLE_TRAITS and not self.distance
        if by_trait and self.in_domain == "true":
            table, kept = "store.polymers", {}
        elif (self.sort or self.distance) and not by_trait and self.conditions.keys() - self.bounds:
            table, kept = "candidates", {label: self.conditions[label] for label in self.bounds}
        else:
            return None
        limit = f" LIMIT {depth}"
        ranked = replace(self, conditions=kept)._matches(limit, table)
        best = f"id = ANY (array(SELECT id FROM ({ranked}) r ORDER BY {self._order()}{limit}))"
        return replace(self, conditions={**self.conditions, "shortlist": best})

    def _matches(self, limit: str, table: str = "candidates") -> str:
        goals = [*self.pareto, *([self.sort] if self.sort else [])]
        selected = ", ".join(
            [
                f"id, {self.in_domain} AS goal_domain",
                *(
                    f"{'' if goal.highest else '-'}({goal.expression}) AS goal_{number}"
                    for number, goal in enumerate(goals)
                ),
            ]
        )
        if self.target is not None:
            fingerprint = ",".join(f"{value:.5g}" for value in self.target)
            condition = sql.quote(self.where).strip() if self.conditions else "NULL"
            count = 2**31 - 1 if self.limit is None else self.limit
            return (
                f"SELECT {selected}, distance\n  FROM neighbours('[{fingerprint}]', {count:d},\n"
                f"    {condition})\n  JOIN candidates USING (id)"
            )
        source = f"FROM {table} c\n  WHERE {self.where}"
        if self.distance is None:
            return f"SELECT {selected}\n  {source}"
        return (
            f"SELECT {selected}, {self.distance} AS distance\n  {source}\n"
            f"  ORDER BY goal_domain DESC, distance, id{limit}"
        )

    def _order(self) -> str:
        if self.sort or self.pareto:
            keys = [f"goal_{len(self.pareto) if self.sort else 0} DESC NULLS LAST"]
        else:
            keys = ["distance"] if self.near else []
        return ", ".join([*([] if self.in_domain == "true" else ["goal_domain DESC"]), *keys, "id"])


def results(db: Connection, query: Query) -> Iterator[tuple[Any, ...]]:
    filters = [test for label, test in query.conditions.items() if label not in query.bounds]
    if (quick := query.shortlisted()) and share_passing(db, filters) >= RAREST_SHORTLISTED:
        rows = list(stream(db, quick.statement()))
        if len(rows) == query.limit:
            return iter(rows)
    return stream(db, query.statement())


def stream(db: Connection, statement: str) -> Iterator[tuple[Any, ...]]:
    """Rows as they arrive. The connection is busy until the last is read."""
    yield from db.cursor().stream(statement, size=1000)


def goal_arrays(db: Connection, query: Query) -> Iterator[tuple[bytes, ...]]:
    """The matches' ids, domain flags and Pareto goals, as binary float8 arrays, in blocks."""
    columns = ["id", "goal_domain::int", *(f"goal_{n}" for n in range(len(query.pareto)))]
    arrays = ", ".join(f"array_send(array_agg({name}::float8))" for name in columns)
    defined = " AND ".join(f"{name} IS NOT NULL" for name in columns[2:])
    last = last_id(db)
    step = last + 1 if query.near else IDS_AT_ONCE
    for first in range(0, last + 1, step):
        yield from db.execute(
            f"WITH {query.first_step()} SELECT {arrays} FROM matches"
            f" WHERE {defined} AND id >= {first} AND id < {first + step} HAVING count(*) > 0",
            binary=True,
            prepare=False,
        )


def exclusions(db: Connection, conditions: Mapping[str, str]) -> tuple[int, dict[str, int]]:
    """The number of candidates, and how many of them each condition excludes on its own."""
    counts = [f"count(*) FILTER (WHERE ({test}) IS NOT true)" for test in conditions.values()]
    ((total, *excluded),) = db.execute(
        f"SELECT {', '.join(['count(*)', *counts])} FROM candidates c"
    )
    return total, dict(zip(conditions, excluded, strict=True))


def spreads(db: Connection, expressions: Sequence[str]) -> list[float]:
    """The standard deviation of each expression, over the first 20,000 candidates."""
    selected = ", ".join(f"stddev({expression})" for expression in expressions)
    (row,) = db.execute(
        f"SELECT {selected} FROM (SELECT * FROM candidates ORDER BY id LIMIT 20000) c"
    )
    return [spread or 1.0 for spread in row]
