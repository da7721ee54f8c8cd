-- Which customers of a made-up shop leave? The answer lies in their orders, and not in their own row.
-- Run from the checkout: sqlite3 :memory: < sql/shop.sql
.load build/vs
.mode box

CREATE TABLE products(id INTEGER PRIMARY KEY, aisle TEXT, price REAL);
CREATE TABLE customers(id INTEGER PRIMARY KEY, age INTEGER, plan TEXT, reviewed TEXT, left_us INTEGER);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
                    product_id INTEGER REFERENCES products, placed TEXT, status TEXT);
-- Fitting needs no index, but exported subqueries do.
CREATE INDEX orders_by_customer ON orders(customer_id);

CREATE TEMP TABLE draws AS
  WITH n(i, r) AS (VALUES (1, 2024) UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM n WHERE i < 6000)
  SELECT * FROM n;
INSERT INTO products
  SELECT i, '["toys", "food", "books", "tools"]' ->> (r % 4), 1 + r / 4 % 400 / 10.0
  FROM draws WHERE i <= 40;
INSERT INTO customers
  SELECT i, 18 + r % 60, iif(r / 60 % 3, 'free', 'paid'), date('2024-09-01', (r / 180 % 90) || ' days'), NULL
  FROM draws WHERE i <= 600;
INSERT INTO orders
  SELECT i, 1 + r % 600, 1 + r / 600 % 40, date('2024-01-01', (r / 24000 % 365) || ' days'),
         iif(r / 8760000 % 9, 'delivered', 'returned')
  FROM draws WHERE i > 600;

-- The hidden reason: two returns by the day of the review, or a paid plan that has gone unused.
UPDATE customers SET left_us =
  (SELECT count(*) FROM orders
   WHERE customer_id = customers.id AND placed <= reviewed AND status = 'returned') >= 2
  OR plan = 'paid' AND NOT EXISTS
  (SELECT 1 FROM orders
   WHERE customer_id = customers.id AND placed <= reviewed AND placed > date(reviewed, '-30 days'));

-- as_of hides the orders that came after each customer's review.
CREATE TABLE models AS
  SELECT vs_fit('customers', 'left_us', NULL, 'follow=2, as_of=reviewed') AS model;

SELECT description, positives, negatives FROM models, vs_rules(model);
SELECT f1 FROM models, vs_evaluate(model, 'customers', 5);
SELECT id, reason FROM models, vs_classify(model, 'customers') WHERE predict LIMIT 3;

.mode list
SELECT vs_sql(model, 'plain') FROM models;
