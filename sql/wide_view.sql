-- A stored view over a wide table. vs_classify cannot stand in a stored view, and listing every
-- column in order is tedious, so let the model write a vs_row that passes them by name.
-- Run from the checkout: sqlite3 :memory: < sql/wide_view.sql
.load build/vs
.mode box

CREATE TABLE readings AS
  WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 800)
  SELECT i AS reading_id, 'line ' || (1 + i % 3) AS line, iif(i % 11 < 6, 'day', 'night') AS shift,
         150 + i * 17 % 61 AS oven_c, 15 + i * 7 % 13 AS room_c, 30 + i * 29 % 47 AS humidity,
         20 + i * 5 % 19 AS belt_speed, 90 + i * 13 % 23 AS pressure, 220 + i * 3 % 17 AS volts,
         i * 31 % 97 / 10.0 AS vibration, 60 + i * 19 % 29 AS noise_db, i * 11 % 37 AS tool_hours,
         495 + i * 23 % 41 / 4.0 AS batch_grams, iif(i % 43 < 30, 'local', 'import') AS flour
  FROM n;
ALTER TABLE readings ADD COLUMN rejected;
UPDATE readings SET rejected = oven_c > 200 OR (humidity > 65 AND shift = 'night');

CREATE TABLE models(name TEXT PRIMARY KEY, model BLOB);
INSERT INTO models VALUES ('reject', vs_fit('readings', 'rejected'));

-- Paste this into the view.
SELECT vs_sql(model, 'row') AS row FROM models;

-- The view follows the model in the table. A new model may test any of these columns.
CREATE VIEW checked AS
  SELECT *, vs_predict((SELECT model FROM models WHERE name = 'reject'),
    vs_row('reading_id', reading_id, 'line', line, 'shift', shift,
           'oven_c', oven_c, 'room_c', room_c, 'humidity', humidity,
           'belt_speed', belt_speed, 'pressure', pressure, 'volts', volts,
           'vibration', vibration, 'noise_db', noise_db, 'tool_hours', tool_hours,
           'batch_grams', batch_grams, 'flour', flour)) AS at_risk
  FROM readings;
SELECT at_risk, rejected, count(*) AS readings FROM checked GROUP BY 1, 2;

-- For a view that needs no extension, paste this expression in place of the call.
SELECT vs_sql(model) AS expression FROM models;
