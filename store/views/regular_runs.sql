-- The runs that decide a contract's state. The newest of each contract and server has the age 1.
SELECT
  contract_id, server, run_id, contract_hash, contract_version, owner, partial, duration_ms, next_due_at, upstream,
  {{time "l"}} AS run_time,
  ROW_NUMBER() OVER (PARTITION BY contract_id, server ORDER BY {{newestFirst "l"}}) AS age
FROM {{table "run_log"}} AS l
WHERE missed = 0 AND {{column "trigger"}} <> 'backfill' AND NOT one_off
