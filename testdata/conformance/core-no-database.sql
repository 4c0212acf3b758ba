-- ==== duckdb ====

-- ==== snowflake ====

-- ==== bigquery ====
