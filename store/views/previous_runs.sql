-- The time of each run that could open an incident, and of the regular run before it.
SELECT
  contract_id, server, run_time,
  MAX(regular_time) OVER (PARTITION BY contract_id, server ORDER BY run_time ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS run_before
FROM (
  SELECT contract_id, server, {{time "l"}} AS run_time, MAX(CASE WHEN NOT one_off THEN {{time "l"}} END) AS regular_time
  FROM {{table "run_log"}} AS l
  WHERE missed = 0 AND {{column "trigger"}} <> 'backfill'
  GROUP BY 1, 2, 3
) AS run_times
