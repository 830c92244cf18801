"""The steps from `matches` to `front`, the rows that no other beats on every goal.

Higher is better in each `goal_<n>`. A row outside the domain cannot beat one inside. The front
of a sample is found first, because few rows of the whole get past it.
"""

SAMPLE_ROWS = 10_000


def pareto_steps(count: int) -> list[str]:
    goals = [f"goal_{number}" for number in range(count)]
    defined = " AND ".join(f"{goal} IS NOT NULL" for goal in goals)
    return _by_sorting(defined) if count == 2 else _by_comparing(goals, defined)


def _by_sorting(defined: str) -> list[str]:
    """In order of the first goal, a row is beaten if an earlier one is as good in the second."""
    window = (
        "WINDOW earlier AS (ORDER BY goal_0 DESC, goal_1 DESC"
        " GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
    )
    return [
        f"""stairs AS MATERIALIZED (
  SELECT array_agg(goal_0::float8 ORDER BY goal_0) AS xs,
    array_agg(goal_1::float8 ORDER BY goal_0) AS ys
  FROM (SELECT *, max(goal_1) OVER earlier AS best
    FROM (SELECT * FROM matches WHERE {defined} AND goal_domain LIMIT {SAMPLE_ROWS}) sample
    {window}) ranked
  WHERE (goal_1 <= best) IS NOT true
)""",
        f"""front AS (
  SELECT * FROM (SELECT *, max(goal_1) OVER earlier AS best,
      max(goal_1) FILTER (WHERE goal_domain) OVER earlier AS best_in_domain
    FROM matches WHERE {defined} AND (goal_1 <= (SELECT ys FROM stairs)
      [width_bucket(goal_0::float8, (SELECT xs FROM stairs)) + 1]) IS NOT true
    {window}) ranked
  WHERE (goal_1 <= CASE WHEN goal_domain THEN best_in_domain ELSE best END) IS NOT true
)""",
    ]


def _by_comparing(goals: list[str], defined: str) -> list[str]:
    as_good = " AND ".join(f"b.{goal} >= a.{goal}" for goal in [*goals, "goal_domain"])
    better = " OR ".join(f"b.{goal} > a.{goal}" for goal in goals)
    # All-rounders come first, so that most rows are beaten within a few comparisons.
    ranks = " * ".join(f"cume_dist() OVER (ORDER BY {goal})" for goal in goals)
    order = f"ORDER BY goal_domain DESC, {ranks} DESC"

    def unbeaten(name: str, rows: str, rivals: str) -> str:
        return (
            f"{name} AS MATERIALIZED (SELECT * FROM {rows} a WHERE {defined}\n"
            f"  AND NOT EXISTS (SELECT FROM {rivals} b WHERE {as_good} AND ({better}))\n  {order})"
        )

    return [
        f"sample AS MATERIALIZED (SELECT * FROM (SELECT * FROM matches WHERE {defined}"
        f" LIMIT {SAMPLE_ROWS}) first\n  {order})",
        unbeaten("leaders", "sample", "sample"),
        unbeaten("survivors", "matches", "leaders"),
        unbeaten("front", "survivors", "survivors"),
    ]
