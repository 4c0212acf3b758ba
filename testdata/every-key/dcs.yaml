# Each key of the Data Contract Specification at least once, for tests that change one value at a time.
dataContractSpecification: 1.2.1
id: shop
info:
  title: Shop
  version: 1.0.0
  status: active
  description: Orders.
  owner: sales
  contact: {name: Sales desk, url: 'https://example.test/desk', email: sales@example.test}
tags: [gold]
links: {wiki: 'https://example.test/shop'}
terms:
  usage: Reports.
  limitations: No refunds.
  billing: Free.
  noticePeriod: P3M
  policies: [{name: privacy, description: Be careful., url: 'https://example.test/privacy'}]
servers:
  snow: {type: snowflake, description: Main., environment: prod, account: acme, database: shop, schema: core, roles: [{name: reader, description: Reads.}]}
  bq: {type: bigquery, project: acme, dataset: shop}
  lake: {type: s3, location: 's3://lake/shop', endpointUrl: 'https://s3.test', format: json, delimiter: new_line}
  drop: {type: local, path: drop, format: csv}
  red: {type: redshift, account: acme, host: red.test, port: 5439, database: shop, schema: core, clusterIdentifier: one, endpoint: red.test}
  oracle: {type: oracle, host: oracle.test, port: 1521, serviceName: shop}
  bricks: {type: databricks, host: bricks.test, catalog: main, schema: core}
  kafka: {type: kafka, host: kafka.test, topic: orders, format: json}
  kinesis: {type: kinesis, stream: orders, region: north, format: json}
definitions:
  code: {title: Code, description: A code., type: string, minLength: 1, maxLength: 9, pattern: ^a, format: email, example: a@example.test}
models:
  orders:
    type: view
    title: Orders
    description: One row for each order.
    additionalFields: false
    primaryKey: [id, day]
    examples: ['1,2026-01-01']
    config: {avroNamespace: shop}
    quality:
      - {type: sql, description: Some rows., dialect: duckdb, query: SELECT 1, mustBeGreaterThan: 0}
      - {type: sql, query: SELECT 2, mustBeGreaterThanOrEqualTo: 1, mustBeLessThanOrEqualTo: 3}
      - {type: sql, query: SELECT 3, mustBeGreaterOrEqualTo: 1}
      - {type: sql, query: SELECT 4, mustBeLessOrEqualTo: 5}
      - {type: sql, query: SELECT 5, mustBeBetween: [1, 6]}
      - {type: sql, query: SELECT 6, mustNotBeBetween: [7, 9]}
      - {type: library, metric: duplicateValues, arguments: {properties: [status, note]}, mustBeLessThan: 1}
      - {type: library, rule: rowCount, mustNotBe: 0}
      - {type: custom, engine: soda, implementation: max(amount) < 9}
      - {type: text, description: Approved.}
    fields:
      id: {type: long, unique: true, references: lines.id, minimum: 1, maximum: 99}
      day: {type: date}
      amount:
        type: decimal
        required: true
        precision: 9
        scale: 2
        exclusiveMinimum: 0
        exclusiveMaximum: 9
        examples: [1.5]
        config: {avroType: bytes, avroLogicalType: decimal, bigqueryType: NUMERIC, snowflakeType: NUMBER, redshiftType: NUMERIC,
                 sqlserverType: money, databricksType: DECIMAL, glueType: decimal}
        lineage:
          transformationDescription: Net.
          transformationType: IDENTITY
          inputFields: [{namespace: raw, name: sales, field: net, transformations: [{type: DIRECT, subtype: IDENTITY, masking: false}]}]
      status: {type: text, enum: [new, paid], pii: true, classification: internal, tags: [state], links: {doc: 'https://example.test/status'},
               quality: [{type: library, metric: nullValues, mustBe: 0}]}
      note: {$ref: '#/definitions/code'}
      made: {type: timestamp}
      seen: {type: timestamp}
      codes: {type: array, items: {type: string}}
      address: {type: object, fields: {zip: {type: string}}}
      prices: {type: map, keys: {type: string}, values: {type: double}}
  lines:
    fields:
      id: {type: long, primaryKey: true}
      number: {type: integer, primary: true}
servicelevels:
  availability: {description: Mostly., percentage: 99.9%}
  retention: {period: P1Y, unlimited: false, timestampField: orders.made}
  latency: {threshold: 2h, sourceTimestampField: orders.made, processedTimestampField: orders.seen}
  freshness: {threshold: 25h, timestampField: orders.seen}
  frequency: {type: batch, interval: daily, cron: '0 2 * * *'}
  support: {time: office hours, responseTime: 1h}
  backup: {interval: weekly, cron: '0 0 * * 0', recoveryTime: 1d, recoveryPoint: 1w}
