-- What is true now of each contract on each server. The status command, the dashboard, the
-- metrics and the overdue alerts all read this. Times are in microseconds until the end.
WITH regular AS (
  SELECT u.*, {{micros "run_time"}} AS run_micros FROM {{query "regular_runs"}} AS u
), gaps AS (
  SELECT
    contract_id, server, age,
    run_micros - LEAD(run_micros) OVER (PARTITION BY contract_id, server ORDER BY age) AS gap,
    MAX(run_micros) OVER (PARTITION BY contract_id, server) - run_micros AS distance
  FROM regular
), recent_gaps AS (
  SELECT contract_id, server, gap, ROW_NUMBER() OVER (PARTITION BY contract_id, server ORDER BY gap DESC) AS place
  FROM gaps WHERE gap > 0 AND (age <= 15 OR distance < 3024000000000) -- 5 weeks
), rhythms AS (
  -- The longest gap allows for nights and weekends. Once the others would have shown a second
  -- weekend, it is taken for a stoppage, which must not hide the next one.
  SELECT
    contract_id, server,
    CASE WHEN SUM(gap) - MAX(gap) >= 1036800000000 THEN MAX(CASE WHEN place = 2 THEN gap END) ELSE MAX(gap) END AS usual_gap -- 12 days
  FROM recent_gaps GROUP BY contract_id, server
  HAVING COUNT(*) >= 2 AND SUM(gap) >= 3600000000 -- A few tries within an hour are no rhythm.
), checked AS (
  SELECT
    COALESCE(c.contract_id, i.contract_id) AS contract_id, COALESCE(c.server, i.server) AS server,
    -- A skipped check leaves its incident as it was.
    CASE WHEN c.status = 'skipped' THEN COALESCE(i.status, c.status) ELSE c.status END AS verdict,
    CASE WHEN i.check_id = '(outage)' OR c.check_id IS NOT NULL THEN i.check_id END AS open_check
  FROM {{query "current_checks"}} AS c
  FULL JOIN (SELECT * FROM {{query "open_incidents"}} AS o WHERE NOT backfilled) AS i
    ON i.contract_id = c.contract_id AND i.server = c.server AND i.check_id = c.check_id AND i.window_length = c.window_length
), counted AS (
  SELECT
    contract_id, server, COUNT(open_check) AS open_incidents,
    -- The twin of history.Summary. As in a run, measuring nothing is an error.
    CASE
      WHEN COUNT(CASE WHEN verdict = 'error' THEN 1 END) > 0 THEN 'error'
      WHEN COUNT(CASE WHEN verdict = 'fail' THEN 1 END) > 0 THEN 'failing'
      WHEN COUNT(CASE WHEN verdict = 'warn' THEN 1 END) > 0 THEN 'warning'
      WHEN COUNT(CASE WHEN verdict = 'pass' THEN 1 END) > 0 THEN 'passing'
    END AS verdict
  FROM checked GROUP BY contract_id, server
), expected AS (
  SELECT
    n.*, c.open_incidents, c.verdict, COALESCE(e.retired_at >= n.run_time, FALSE) AS retired,
    COALESCE({{micros "n.next_due_at"}} - n.run_micros, h.usual_gap) AS wait
  FROM regular AS n
  LEFT JOIN counted AS c ON c.contract_id = n.contract_id AND c.server = n.server
  LEFT JOIN rhythms AS h ON h.contract_id = n.contract_id AND h.server = n.server
  LEFT JOIN (
    SELECT contract_id, server, MAX(as_of) AS retired_at FROM {{table "retirements"}} AS t GROUP BY contract_id, server
  ) AS e ON e.contract_id = n.contract_id AND e.server = n.server
  WHERE n.age = 1
), deadlines AS (
  -- Clearly late: by half the wait (at least 10 minutes and, on a schedule, at most a day), and by twice what a run takes.
  SELECT
    expected.*,
    CASE WHEN NOT retired THEN
      run_micros + wait + 2000 * duration_ms +
      CASE WHEN wait < 1200000000 THEN 600000000 WHEN wait > 172800000000 AND next_due_at IS NOT NULL THEN 86400000000 ELSE FLOOR(wait / 2) END
    END AS overdue_micros
  FROM expected
)
SELECT
  contract_id, server,
  CASE WHEN retired THEN 'retired' WHEN overdue_micros < {{micros "CURRENT_TIMESTAMP"}} THEN 'overdue' ELSE COALESCE(verdict, 'error') END AS state,
  run_time AS last_run_at, {{instant "overdue_micros"}} AS overdue_at, COALESCE(open_incidents, 0) AS open_incidents,
  owner, contract_version, contract_hash, run_id, upstream
FROM deadlines
