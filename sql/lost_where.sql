-- Someone exported a list of orders and lost the query. Recover its WHERE clause from the rows.
-- Run from the checkout: sqlite3 :memory: < sql/lost_where.sql
.load build/vs
.mode box

CREATE TABLE orders(id INTEGER PRIMARY KEY, country TEXT, channel TEXT, total REAL, placed TEXT);
WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
INSERT INTO orders
  SELECT i, substr('DEFRITNLES', 1 + i % 5 * 2, 2), iif(i % 7 < 4, 'web', 'shop'),
         i * 37 % 491 + 0.99, date('2024-01-01', (i * 53 % 366) || ' days')
  FROM n;

-- All that is left of the export.
CREATE TABLE picked AS
  SELECT id FROM orders WHERE country = 'FR' AND total >= 200 AND placed < '2024-07-01';

CREATE TABLE recovered AS
  SELECT vs_fit('SELECT *, id IN picked AS picked FROM orders', 'picked') AS model;

-- The shortest clause that picks just those rows, and the tightest.
SELECT vs_sql(model) AS shortest FROM recovered;
SELECT vs_sql(model, 'S') AS tightest FROM recovered;
SELECT false_positives AS extra_rows, false_negatives AS missed_rows
FROM recovered, vs_evaluate(model, 'SELECT *, id IN picked AS picked FROM orders');
