-- One model from several database files. Each file is learnt by itself, and only the small models
-- meet, so the files can as well be learnt by separate processes, or on separate machines.
.load build/vs
.mode box

CREATE TABLE parts(site TEXT PRIMARY KEY, model BLOB);
CREATE VIEW space AS SELECT 'crop category, moisture range' AS declaration;

-- Attaching one file at a time stays within SQLite's limit of ten.
ATTACH 'north.db' AS site;
CREATE TABLE IF NOT EXISTS site.loads AS
  SELECT column1 AS crop, column2 AS moisture, column3 AS spoiled
  FROM (VALUES ('wheat', 19.5, 1), ('wheat', 12, 0), ('barley', 22, 1));
INSERT INTO parts SELECT 'north', vs_learn(declaration, spoiled, crop, moisture) FROM site.loads, space;
DETACH site;

ATTACH 'south.db' AS site;
CREATE TABLE IF NOT EXISTS site.loads AS
  SELECT column1 AS crop, column2 AS moisture, column3 AS spoiled
  FROM (VALUES ('oats', 17, 1), ('oats', 14.5, 0), ('barley', 13, 0));
INSERT INTO parts SELECT 'south', vs_learn(declaration, spoiled, crop, moisture) FROM site.loads, space;
DETACH site;

CREATE TABLE whole AS SELECT vs_merge(model) AS model FROM parts;
SELECT side, sql FROM whole, vs_boundary(model);
