-- A label with several classes: one model, which is a list of rules for them.
-- Run from the checkout: sqlite3 :memory: < sql/several_classes.sql
.load build/vs
.mode box

CREATE TABLE parcels(id INTEGER PRIMARY KEY, kg REAL, zone TEXT, urgent TEXT, carrier TEXT);
WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400)
INSERT INTO parcels
  SELECT i, (1 + i * 37 % 89) / 2.0, iif(i % 5 < 3, 'city', 'country'), iif(i % 3, 'no', 'yes'), NULL
  FROM n;
-- The last six have no carrier yet.
UPDATE parcels SET carrier = CASE WHEN kg > 30 THEN 'freight'
                                  WHEN zone = 'city' AND urgent = 'yes' THEN 'courier'
                                  ELSE 'post' END
WHERE id <= 394;

-- With no value that means yes, every carrier is a class.
CREATE TABLE routing AS SELECT vs_fit('parcels', 'carrier') AS model;

-- A parcel goes by the first rule that it satisfies.
SELECT rule, predicts, description, positives, negatives FROM routing, vs_rules(model);

-- How well that way of learning does on parcels that it did not see.
SELECT round(accuracy, 3) AS accuracy, confusion FROM routing, vs_evaluate(model, 'parcels', 5);

CREATE TABLE routed AS SELECT id, predict, vote FROM routing, vs_classify(model, 'parcels');

SELECT id, kg, zone, urgent, predict, round(vote, 2) AS vote
FROM parcels JOIN routed USING (id) WHERE carrier IS NULL;

-- The same rules, for a database without the extension.
SELECT vs_sql(model, 'plain') AS carrier FROM routing;
