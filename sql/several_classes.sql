-- A label with several classes: one model for each class, and the highest vote wins.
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

-- Votes of rules estimate how often a class is right, so they can be compared between models.
CREATE TABLE models AS
  SELECT carrier, vs_fit('parcels', 'carrier', carrier, 'family=rules') AS model
  FROM (SELECT DISTINCT carrier FROM parcels WHERE carrier IS NOT NULL);

-- Beside max(), SQLite takes the other columns from the row that has the maximum.
CREATE TABLE routed AS
  SELECT id, carrier, max(vote) AS vote FROM models, vs_classify(model, 'parcels') GROUP BY id;

SELECT id, kg, zone, urgent, routed.carrier
FROM parcels JOIN routed USING (id) WHERE parcels.carrier IS NULL;
