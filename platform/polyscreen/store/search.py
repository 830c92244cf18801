"""A search as one SQL statement, which also runs in psql."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from psycopg import sql

from polyscreen.store.conditions import column
from polyscreen.store.connection import Connection
from polyscreen.store.pareto import pareto_steps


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
    pareto: Sequence[Goal] = ()
    target: Sequence[float] | None = None  # a fingerprint
    distance: str | None = None  # or else an expression
    limit: int | None = None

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

    def statement(self) -> str:
        limit = "" if self.limit is None else f" LIMIT {self.limit:d}"
        order = self._order()
        kept = "MATERIALIZED" if self.near else "NOT MATERIALIZED"
        steps = [f"matches AS {kept} (\n  {self._matches(limit)}\n)"]
        if self.pareto:
            steps += pareto_steps(len(self.pareto))
        # Rank on the predictions alone; names and structures are joined to the chosen rows only.
        ranked = "front" if self.pareto else "matches"
        steps.append(f"chosen AS (SELECT * FROM {ranked} ORDER BY {order}{limit})")
        outputs = [
            value if value == column(name) else f"{value} AS {column(name)}"
            for name, value in self.outputs.items()
        ]
        selected = ", ".join([*self.columns[: 4 if self.near else 3], *outputs])
        steps_text = ",\n".join(steps)
        return (
            f"WITH {steps_text}\nSELECT {selected}\n"
            f"FROM chosen JOIN candidates USING (id) ORDER BY {order}"
        )

    def _matches(self, limit: str) -> str:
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
        source = f"FROM candidates c\n  WHERE {self.where}"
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


def stream(db: Connection, statement: str) -> Iterator[tuple[Any, ...]]:
    """Rows as they arrive. The connection is busy until the last is read."""
    yield from db.cursor().stream(statement, size=1000)


def exclusions(db: Connection, conditions: Mapping[str, str]) -> tuple[int, dict[str, int]]:
    """The number of candidates, and how many of them each condition excludes on its own."""
    counts = [f"count(*) FILTER (WHERE ({test}) IS NOT true)" for test in conditions.values()]
    ((total, *excluded),) = db.execute(
        f"SELECT {', '.join(['count(*)', *counts])} FROM candidates c"
    )
    return total, dict(zip(conditions, excluded, strict=True))


def spreads(db: Connection, expressions: Sequence[str]) -> list[float]:
    """The standard deviation of each expression, over the first 50,000 candidates."""
    selected = ", ".join(f"stddev({expression})" for expression in expressions)
    (row,) = db.execute(
        f"SELECT {selected} FROM (SELECT * FROM candidates ORDER BY id LIMIT 50000) c"
    )
    return [spread or 1.0 for spread in row]
