# Each key of ODCS at least once, for tests that change one value at a time.
apiVersion: v3.2.0
kind: DataContract
id: shop
name: Shop
version: 1.0.0
status: active
tenant: retail
domain: sales
dataProduct: orders
tags: [gold]
contractCreatedTs: '2026-01-01T00:00:00Z'
description: {purpose: Orders., usage: Reports., limitations: No refunds.}
authoritativeDefinitions: [{id: wiki, url: 'https://example.test/shop', type: businessDefinition, description: The wiki.}]
customProperties: [{id: cost, property: costCentre, value: north, description: Who pays.}]
context:
  instructions: Sum by day.
  verifiedStatements: [{question: 'How many?', answer: Count them.}]
  constraints: [{constraint: Leave out tests.}]
price: {id: list, priceAmount: 2, priceCurrency: EUR, priceUnit: gigabyte}
roles: [{id: reads, role: reader, description: Reads., access: read, firstLevelApprovers: stewards, secondLevelApprovers: security}]
support: [{id: chat, channel: orders, url: 'https://example.test/chat', description: Ask., tool: slack, scope: interactive, invitationUrl: 'https://example.test/join'}]
team:
  id: sales
  name: sales
  description: Sells.
  members: [{username: steward, name: Steward, role: owner, dateIn: '2025-01-01', dateOut: '2025-06-01', replacedByUsername: deputy}]
servers:
  - {id: one, server: snow, type: snowflake, description: Main., environment: prod, account: acme, host: snow.test, port: 443, database: shop, schema: core, warehouse: small}
  - {server: bq, type: bigquery, project: acme, dataset: shop, roles: [{role: viewer}]}
  - {server: lake, type: s3, location: 's3://lake/shop', endpointUrl: 'https://s3.test', format: csv, delimiter: ';'}
  - {server: drop, type: local, path: drop, format: csv, customProperties: [{property: nullValues, value: [NA]}, {property: quote, value: none}]}
  - {server: athena, type: athena, schema: shop, catalog: main, stagingDir: 's3://lake/tmp', regionName: north, workgroup: checks}
  - {server: oracle, type: oracle, host: oracle.test, port: 1521, serviceName: shop}
  - {server: other, type: custom, stream: orders, region: north}
schema:
  - id: orders_table
    name: orders
    physicalName: orders_v1
    physicalType: view
    logicalType: object
    businessName: Orders
    description: One row for each order.
    dataGranularityDescription: An order.
    tags: [core]
    synonyms: [{synonym: purchases, locale: en, source: glossary, status: active}]
    relationships: [{type: foreignKey, from: [orders.id, orders.day], to: [lines.id, lines.day]}]
    quality:
      - {id: rows, name: Some rows, description: Never empty., type: library, metric: rowCount, mustBeGreaterThan: 0, unit: rows, dimension: coverage,
         severity: high, businessImpact: reports, method: count, schedule: '0 2 * * *', scheduler: cron, tags: [volume]}
      - {id: few, metric: rowCount, mustNotBeBetween: [7, 9], rule: rowCount}
      - {id: keys, metric: duplicateValues, arguments: {properties: [status, note]}, mustBeLessThan: 1, unit: percent}
      - {id: total, type: sql, query: SELECT 1, mustBeGreaterOrEqualTo: 1}
      - {id: most, type: sql, query: SELECT 2, mustBeLessOrEqualTo: 3}
      - {id: some, type: sql, query: SELECT 3, mustNotBe: 0}
      - {id: band, type: sql, query: SELECT 4, mustBeBetween: [1, 5]}
      - {id: soda, type: custom, engine: soda, implementation: max(amount) < 9}
      - {id: words, type: text, description: Approved.}
    properties:
      - {id: key, name: id, logicalType: integer, physicalType: BIGINT, primaryKey: true, primaryKeyPosition: 1, unique: true, criticalDataElement: true,
         logicalTypeOptions: {format: i64, minimum: 1, maximum: 99, multipleOf: 1}, relationships: [{to: lines.id}]}
      - {name: day, logicalType: date, primaryKey: true, primaryKeyPosition: 2, partitioned: true, partitionKeyPosition: 1, logicalTypeOptions: {minimum: '2020-01-01'}}
      - {name: amount, physicalName: amount_eur, logicalType: number, required: true, examples: [1.5], semanticType: dimension,
         transformSourceObjects: [raw], transformDescription: Net., logicalTypeOptions: {format: f64, exclusiveMinimum: 0, exclusiveMaximum: 9}}
      - {name: status, logicalType: string, classification: internal, encryptedName: status_enc, transformLogic: lower(status),
         enum: [{id: fresh, value: new, label: New, description: Just in., tags: [open]}, {value: paid}]}
      - {name: note, logicalType: string, logicalTypeOptions: {minLength: 1, maxLength: 9, pattern: ^a, format: email},
         quality: [{metric: missingValues, arguments: {missingValues: [none]}, mustBe: 0}]}
      - {name: seen, logicalType: timestamp, logicalTypeOptions: {timezone: true, defaultTimezone: Europe/Berlin}}
      - {name: codes, logicalType: array, logicalTypeOptions: {minItems: 1, maxItems: 3, uniqueItems: true}, items: {logicalType: string}}
      - {name: address, logicalType: object, logicalTypeOptions: {minProperties: 1, maxProperties: 2, required: [zip]}, properties: [{name: zip, logicalType: string}]}
      - {name: prices, logicalType: map, map: {key: {logicalType: string}, value: {logicalType: number}}}
  - name: lines
    properties: [{name: id, logicalType: integer}, {name: day, logicalType: date}]
slaDefaultElement: orders.day
slaProperties:
  - {id: fresh, property: latency, value: 1, unit: d, element: orders.seen, driver: analytics, description: Daily., scheduler: cron, schedule: '0 3 * * *'}
  - {property: frequency, value: 1, valueExt: 2, unit: d}
  - {property: throughput, value: 5, unit: rows}
