-- The time of each run that could open an incident, and of the one before it.
SELECT contract_id, server, run_time, LAG(run_time) OVER (PARTITION BY contract_id, server ORDER BY run_time) AS run_before
FROM (
  SELECT DISTINCT contract_id, server, {{time "l"}} AS run_time FROM {{table "run_log"}} AS l
  WHERE missed = 0 AND {{column "trigger"}} <> 'backfill'
) AS run_times
