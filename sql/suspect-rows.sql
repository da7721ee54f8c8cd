-- Which rows are probably mislabelled? Learn with the least allowance for errors that leaves a
-- rule, then list the rows whose label the best rule contradicts, each with its reason.
.load build/vs
.mode box

-- 600 orders. Shipping was free for members' domestic orders from 50 up, but three rows were
-- keyed in wrongly.
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer TEXT, zone TEXT, channel TEXT, total INTEGER,
                    shipping TEXT);
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 600)
INSERT INTO orders(id, customer, zone, channel, total)
  SELECT id,
         iif(id % 3 = 0, 'guest', 'member'),
         iif(id % 7 < 2, 'abroad', 'domestic'),
         iif(id % 11 < 4, 'phone', 'web'),
         5 * (1 + id * 13 % 25)
  FROM n;
UPDATE orders SET shipping = iif((customer = 'member' AND zone = 'domestic' AND total >= 50)
                                 <> (id IN (59, 222, 404)), 'free', 'paid');

CREATE TABLE models AS
  SELECT 'shipping' AS name, vs_fit('orders', 'shipping', 'free', 'errors=auto') AS model;

-- Look at the rule first. If it makes many mistakes, the concept is not one conjunction, and the
-- rows below are not to blame.
SELECT vs_sql(model) AS rule,
       vs_info(model) ->> 'mistakes' AS mistakes,
       vs_info(model) ->> 'proved' AS proved
FROM models;

-- A verdict that is not NULL means that every rule which fits as well disputes the label too.
CREATE TABLE suspects AS
  SELECT id, label, covers IS NOT NULL AS unanimous, reason
  FROM vs_classify((SELECT model FROM models WHERE name = 'shipping'), 'orders')
  WHERE predict <> label;

SELECT id, shipping, unanimous, reason
FROM suspects JOIN orders USING (id)
ORDER BY unanimous DESC, id;
