apiVersion: v3.2.0
kind: DataContract
id: demo-parcels
name: Parcels
version: 1.4.0
status: active
description:
  purpose: The parcels that left the shop's warehouse.
team:
  name: logistics
servers:
  - {server: local, type: duckdb, database: shop.duckdb}
customProperties:
  - {property: assay, value: {schedule: "0 2 * * *", window: 1d, dependsOn: [demo-shop]}}
schema:
  - name: parcels
    properties:
      - {name: order_id, logicalType: integer, primaryKey: true}
      - {name: recipient, logicalType: integer, required: true, description: The customer who ordered it.}
      - name: grams
        logicalType: integer
        quality:
          - {metric: nullValues, unit: percent, mustBeLessThan: 10, severity: warning}
      - {name: sent_on, logicalType: date, partitioned: true}
