-- Explain a drop in sales from one week to the next. The orders are made up: in the second week,
-- most card payments in the app are lost, and garden goods are marked down by 30%.
.load build/vs
.mode box

CREATE TABLE orders AS
  WITH RECURSIVE n(id, r, luck) AS (
    SELECT 1, 2024, 77 UNION ALL
    SELECT id + 1, r * 48271 % 2147483647, luck * 16807 % 2147483647 FROM n WHERE id < 14000)
  SELECT id, placed, department, channel, payment, region,
         round((iif(department = 'furniture', 120, 30) + luck / 100 % 4000 / 100.0)
               * iif(placed >= '2024-03-11' AND department = 'garden', 0.7, 1), 2) AS amount
  FROM (SELECT id, luck, date('2024-03-04', printf('+%d days', (id - 1) / 1000)) AS placed,
               json_array('garden', 'kitchen', 'furniture', 'toys', 'books') ->> (r % 5) AS department,
               json_array('app', 'web', 'shop') ->> (r / 5 % 3) AS channel,
               json_array('card', 'invoice', 'voucher') ->> (r / 15 % 3) AS payment,
               json_array('north', 'south', 'east', 'west') ->> (r / 45 % 4) AS region
        FROM n)
  WHERE NOT (placed >= '2024-03-11' AND channel = 'app' AND payment = 'card' AND luck % 100 < 70);

CREATE VIEW last_week AS SELECT * FROM orders WHERE placed < '2024-03-11';
CREATE VIEW this_week AS SELECT * FROM orders WHERE placed >= '2024-03-11';

-- `mix` is the part of `unexpected` that comes from the number of orders. The rest is their size.
CREATE TEMP VIEW causes AS SELECT * FROM vs_changes('last_week', 'this_week', 'sum(amount)');
SELECT rank, description, rows_before, rows_after, round(change) AS change,
       round(unexpected) AS unexpected, round(mix) AS mix
FROM causes;
