WITH recent AS (
  SELECT
    r.contract_id, r.server, r.check_id, r.window_length, l.owner, l.dimension, l.status, l.as_of,
    COALESCE(l.objective, 95) AS objective, r.status AS verdict
  FROM {{table "results"}} AS r
  JOIN {{table "latest"}} AS l
    ON l.contract_id = r.contract_id AND l.server = r.server AND l.check_id = r.check_id AND l.window_length = r.window_length
  WHERE {{micros (time "l")}} - {{micros (time "r")}} < 2592000000000 -- 30 days
  QUALIFY {{stands "r"}}
), counted AS (
  SELECT
    contract_id, server, check_id, window_length, owner, dimension, status, as_of, objective,
    COUNT(CASE WHEN verdict IN ('pass', 'fail', 'warn') THEN 1 END) AS measured,
    COUNT(CASE WHEN verdict = 'pass' THEN 1 END) AS passed,
    COUNT(CASE WHEN verdict IN ('error', 'skipped') THEN 1 END) AS unmeasured
  FROM recent
  GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
), budgeted AS (
  SELECT counted.*, measured * (100 - objective) / 100 AS budget
  FROM counted
)
SELECT
  contract_id, server, check_id, window_length, owner, dimension, status, as_of, measured, passed, unmeasured,
  100 * {{float "passed"}} / NULLIF(measured, 0) AS attainment,
  objective,
  ROUND(budget, 6) AS error_budget,
  ROUND(budget - (measured - passed), 6) AS error_budget_left
FROM budgeted
