-- Finding each series' newest time first spares sorting the whole history.
SELECT r.*
FROM {{table "results"}} AS r
JOIN (
  SELECT contract_id, server, check_id, window_length, MAX({{time "t"}}) AS run_time
  FROM {{table "results"}} AS t
  GROUP BY contract_id, server, check_id, window_length
) AS newest
  ON newest.contract_id = r.contract_id AND newest.server = r.server AND newest.check_id = r.check_id
  AND newest.window_length = r.window_length AND newest.run_time = {{time "r"}}
  AND r.as_of >= newest.run_time -- Implied by the line above, but lets the engine skip old rows.
WHERE TRUE
QUALIFY ROW_NUMBER() OVER (
  PARTITION BY r.contract_id, r.server, r.check_id, r.window_length
  ORDER BY r.started_at DESC, r.run_id DESC
) = 1
