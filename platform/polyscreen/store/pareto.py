"""The steps from `matches` to `front`, the rows that no other beats on both of two goals.

Higher is better in `goal_0` and `goal_1`. A row outside the domain cannot beat one inside. The
front of a sample is found first, because few rows of the whole get past it.
"""

SAMPLE_ROWS = 10_000


def pareto_steps() -> list[str]:
    """In order of the first goal, a row is beaten if an earlier one is as good in the second."""
    defined = "goal_0 IS NOT NULL AND goal_1 IS NOT NULL"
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
