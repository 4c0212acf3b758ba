apiVersion: v3.1.0
kind: DataContract
id: shops
version: 1.0.0
status: active
servers:
- {server: bench, type: duckdb, database: shops.duckdb, schema: main}
slaProperties:
- {property: latency, value: 1, unit: d, element: events.occurred_at}
schema:
- name: events
  properties:
  - {name: user_id, logicalType: string, quality: [{metric: nullValues, unit: percent, mustBeLessThan: 1}]}
  - {name: kind, logicalType: string, quality: [{metric: invalidValues, arguments: {validValues: [view, click, cart, purchase, refund]}, mustBe: 0}]}
  - name: amount
    logicalType: number
    logicalTypeOptions: {minimum: 0}
    quality: [{type: custom, engine: assay, implementation: {aggregate: avg, mustBeBetween: [1000, 9000]}}]
  - {name: quantity, logicalType: integer, required: true}
  - {name: occurred_at, logicalType: timestamp, partitioned: true}
  quality:
  - {metric: rowCount, mustBeGreaterThan: 0}
