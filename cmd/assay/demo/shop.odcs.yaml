apiVersion: v3.2.0
kind: DataContract
id: demo-shop
name: Shop
version: 1.1.0
status: active
description:
  purpose: Orders and customers of a made-up web shop, checked one day's delivery at a time.
  limitations: Amounts are before refunds.
team:
  name: checkout
servers:
  - {server: local, type: duckdb, database: shop.duckdb}
customProperties:
  - property: assay
    value:
      schedule: "0 2 * * *"
      window: 1d
      consumers:
        - {name: finance, uses: [orders.amount, orders.status]}
        - {name: marketing, uses: [customers]}
      exceptions:
        - {check: customers.country.nullValues, upTo: 10%, reason: the new sign-up form does not ask for a country yet}
schema:
  - name: orders
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - name: customer_id
        logicalType: integer
        required: true
        relationships: [{to: customers.id}]
      - name: status
        logicalType: string
        required: true
        enum: [{value: placed}, {value: paid}, {value: shipped}]
      - name: amount
        logicalType: number
        required: true
        logicalTypeOptions: {exclusiveMinimum: 0, multipleOf: 0.01}
      - {name: created_at, logicalType: timestamp, required: true, partitioned: true}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 50}
      - {id: volume, type: custom, engine: assay, implementation: {anomaly: orders.rowCount}}
  - name: customers
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - name: email
        logicalType: string
        classification: pii
        unique: true
        logicalTypeOptions: {format: email}
      - name: country
        logicalType: string
        logicalTypeOptions: {pattern: '^[A-Z]{2}$'}
        quality:
          - {metric: nullValues, unit: percent, mustBeLessThan: 5}
      - {name: joined_on, logicalType: date, partitioned: true}
slaProperties:
  - {property: latency, value: 1, unit: d, element: orders.created_at}
