-- The open rows of incidents, from the few results that they are made of: each series' broken
-- ones since its last pass, and that pass if one of them shares its time, and the ends of segments.
-- Finding them by series_id spares reading and sorting the text of all others.
WITH last_passes AS (
  SELECT series_id, MAX(CASE WHEN status = 'pass' THEN {{time "r"}} END) AS last_pass
  FROM {{table "results"}} AS r WHERE status <> 'skipped' AND NOT in_outage
  GROUP BY series_id
  HAVING MAX(CASE WHEN status <> 'pass' THEN {{time "r"}} END) = MAX({{time "r"}})
), since_then AS (
  SELECT r.*, p.last_pass FROM {{table "results"}} AS r JOIN last_passes AS p ON p.series_id = r.series_id
  WHERE r.status IN ('fail', 'warn', 'error') AND (p.last_pass IS NULL OR {{time "r"}} >= p.last_pass)
), open_results AS (
  SELECT * FROM since_then
  UNION ALL
  SELECT r.*, r.as_of FROM {{table "results"}} AS r
  JOIN (SELECT DISTINCT series_id, last_pass FROM since_then AS s WHERE {{time "s"}} = last_pass) AS tie
    ON tie.series_id = r.series_id AND tie.last_pass = {{time "r"}}
  WHERE r.status = 'pass'
  UNION ALL
  SELECT r.*, r.as_of FROM {{table "results"}} AS r WHERE ended
)
SELECT * FROM {{queryOver "incidents" "open_results"}} AS narrowed WHERE closed_at IS NULL
