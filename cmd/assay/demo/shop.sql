-- A small shop with 60 days of business that end today. The faults are planted at the end.
CREATE TEMP MACRO days_ago(n) AS current_date - CAST(n AS INTEGER);

CREATE TABLE customers AS
SELECT
  i AS id,
  'customer' || i || '@example.com' AS email,
  ['DE', 'FR', 'NO', 'US'][1 + CAST(hash(i) % 4 AS INTEGER)] AS country,
  days_ago(60 - (i - 1) // 40) AS joined_on
FROM range(1, 40 * 61 + 1) AS r(i);

-- Business grows, and is slower at weekends.
CREATE TABLE orders AS
SELECT
  row_number() OVER (ORDER BY age DESC, n) AS id,
  1 + CAST(hash(age, n) % 40 AS BIGINT) + 40 * CAST(hash(n) % (61 - age) AS BIGINT) AS customer_id,
  ['placed', 'paid', 'shipped', 'shipped'][1 + CAST(hash(n, age) % 4 AS INTEGER)] AS status,
  CAST(5 + hash(age + n, n) % 20000 / 100 AS DECIMAL(10, 2)) AS amount,
  CAST(days_ago(age) AS TIMESTAMP) + to_seconds(n * 86400 // per_day) AS created_at
FROM (
  SELECT age, CAST((240 - age + hash(age) % 12) * IF(isodow(days_ago(age)) > 5, 0.75, 1) AS INTEGER) AS per_day
  FROM range(61) AS d(age)
), range(per_day) AS r(n)
WHERE created_at < CAST(now() AS TIMESTAMP);

CREATE TABLE payments AS
SELECT id AS order_id, IF(id % 5 = 0, 'USD', 'EUR') AS currency, created_at AS paid_at FROM orders WHERE status <> 'placed';

CREATE TABLE parcels AS
SELECT id AS order_id, customer_id AS recipient, 200 + CAST(hash(id) % 3000 AS INTEGER) AS grams, CAST(created_at AS DATE) AS sent_on FROM orders WHERE status = 'shipped';

-- Faults that came and went.
UPDATE orders SET amount = NULL WHERE CAST(created_at AS DATE) BETWEEN days_ago(21) AND days_ago(19) AND id % 9 = 0;
DELETE FROM orders WHERE CAST(created_at AS DATE) = days_ago(10) AND hour(created_at) >= 11;
UPDATE payments SET currency = 'eur' WHERE CAST(paid_at AS DATE) = days_ago(15) AND order_id % 20 = 1;

-- Faults that are there now.
UPDATE orders SET status = 'SHIPPED' WHERE id IN (
  SELECT id FROM (SELECT id, created_at, current_date - CAST(created_at AS DATE) AS age FROM orders WHERE age <= 3)
  QUALIFY row_number() OVER (PARTITION BY age ORDER BY id) <= 15 - 3 * age
);
-- Three orders name unknown customers, so their parcels have no recipient.
UPDATE orders SET customer_id = 9000 + id % 2 WHERE id IN (
  SELECT id FROM orders WHERE created_at < current_date AND status = 'shipped' ORDER BY id DESC LIMIT 3
);
UPDATE parcels SET recipient = NULL WHERE order_id IN (SELECT id FROM orders WHERE customer_id >= 9000);
UPDATE customers SET email = 'none given ' || id WHERE joined_on = days_ago(1) AND id % 20 = 7;
UPDATE customers SET country = NULL WHERE joined_on >= days_ago(2) AND id % 40 IN (3, 11, 29);
UPDATE parcels SET grams = NULL WHERE order_id % 13 < 4 - (current_date - sent_on) // 3;
