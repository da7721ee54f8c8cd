-- Which builds fail, service by service? One model for each group, and one rule for each model.
-- Run from the checkout: sqlite3 :memory: < sql/failures_per_group.sql
.load build/vs
.mode box

-- Each service is built on every combination of system, compiler, memory and cache.
CREATE TABLE builds AS
  SELECT s.column1 AS service, o.column1 AS os, c.column1 AS compiler, m.column1 AS memory_gb,
         k.column1 AS cache,
         CASE s.column1
           WHEN 'billing' THEN o.column1 = 'windows' AND c.column1 = 'clang'
           WHEN 'search' THEN m.column1 <= 4
           ELSE o.column1 = 'macos' OR (k.column1 = 'cold' AND m.column1 <= 2)
         END AS failed
  FROM (VALUES ('billing'), ('search'), ('uploads')) AS s,
       (VALUES ('linux'), ('macos'), ('windows')) AS o,
       (VALUES ('gcc'), ('clang')) AS c,
       (VALUES (2), (4), (8), (16), (32)) AS m,
       (VALUES ('warm'), ('cold')) AS k;

-- A source is text, so each group can have its own. %Q quotes the value.
CREATE TABLE causes AS
  SELECT service,
         vs_fit(format('SELECT * FROM builds WHERE service = %Q', service),
                'failed', NULL, 'service ignore') AS model
  FROM (SELECT DISTINCT service FROM builds WHERE failed);

SELECT service, iif(predicts, 'fails', 'passes') AS outcome, sql AS "when",
       positives AS failed, negatives AS passed
FROM causes, vs_rules(model);
