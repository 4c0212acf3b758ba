-- Each current check, and whether the data can be read, with its open incident if it has one.
SELECT
  c.*, i.status AS incident_status, i.kind, i.severity, i.owner AS incident_owner, i.message, i.opened_at, i.detected_at
FROM (
  SELECT * FROM {{query "current_checks"}} AS measured
  UNION ALL
  SELECT contract_id, server, '(outage)', '', '', '', FALSE, NULL, NULL, NULL, NULL FROM {{table "run_log"}} AS l GROUP BY contract_id, server
) AS c
LEFT JOIN {{query "open_incidents"}} AS i
  ON i.contract_id = c.contract_id AND i.server = c.server AND i.check_id = c.check_id AND i.window_length = c.window_length AND NOT i.backfilled
