-- A bakery wants to know what makes a good loaf. The log below is made up.
.load build/vs
.mode box

CREATE TABLE bakes(flour, starter, proof, oven, steam, good);
INSERT INTO bakes VALUES
  ('wheat', 'active', 'overnight', 'hot',  'yes', 'yes'),
  ('wheat', 'active', 'same day',  'hot',  'yes', 'yes'),
  ('rye',   'tired',  'same day',  'hot',  'no',  'no'),
  ('wheat', 'active', 'overnight', 'hot',  'no',  'yes');

CREATE TABLE models AS
  SELECT 'loaf' AS name,
         vs_learn('flour, starter, proof, oven, steam', good, flour, starter, proof, oven, steam) AS model
  FROM bakes;

.print Every rule that fits the log lies between the most specific (S) and the most general (G):
SELECT side, pattern, sql FROM models, vs_boundary(model);

CREATE TABLE plans(day, flour, starter, proof, oven, steam);
INSERT INTO plans VALUES
  ('Mon', 'wheat', 'active', 'same day',  'hot',  'no'),
  ('Tue', 'rye',   'tired',  'overnight', 'warm', 'yes'),
  ('Wed', 'wheat', 'active', 'overnight', 'warm', 'yes'),
  ('Thu', 'spelt', 'active', 'overnight', 'hot',  'yes');

CREATE VIEW outlook AS
  SELECT *, vs_covers((SELECT model FROM models WHERE name = 'loaf'),
                      flour, starter, proof, oven, steam) AS good
  FROM plans;

.print
.print A view classifies the plans for next week:
SELECT day, flour, starter, oven,
       CASE good WHEN 1 THEN 'good' WHEN 0 THEN 'poor' ELSE 'the log does not decide' END AS loaf
FROM outlook;
