-- Learns models of every family from generated rows. Prints a line for each: its name, its family,
-- its bytes, and what it answers. The rows come from integer arithmetic and single divisions, so
-- they are the same on every platform. The WebAssembly module runs this too, so it uses none of the
-- functions that only the shell has.
CREATE TABLE draws AS
  WITH RECURSIVE draws(id, r) AS
    (VALUES (0, 12345) UNION ALL SELECT id + 1, r * 48271 % 2147483647 FROM draws WHERE id < 2999)
  SELECT id, r, r * 16807 % 2147483647 AS q FROM draws;

CREATE TABLE parts AS
  SELECT *, clean <> (id % 41 = 7) AS noisy,
         (clean OR (wood = 'ash' AND width < 20)) <> (id % 41 = 7) AS either
  FROM (SELECT *, wood = 'oak' AND length BETWEEN 30 AND 110 AS clean
        FROM (SELECT id, json_extract('["oak", "ash", "pine"]', printf('$[%d]', r % 3)) AS wood,
                     r / 3 % 1000 / 7.0 AS length, nullif(q % 97, 0) AS width, q / 97 % 5 AS grade,
                     date('2020-01-01', printf('+%d days', q / 485 % 900)) AS made,
                     (1 + r / 3000 % 9) / 10.0 AS certainty
              FROM draws));

CREATE TABLE hands AS
  SELECT max(q % 4 = 0 AND r % 3 = 0) AS wins, vs_objects(q % 4, r % 3) AS hand
  FROM draws WHERE id < 120 GROUP BY id / 3;

CREATE TABLE scenes AS
  WITH links(picture, subject, relation, object) AS (VALUES
    (1, 'a', 'isa', 'brick'), (1, 'b', 'isa', 'wedge'), (1, 'a', 'supports', 'b'),
    (2, 'x', 'isa', 'wedge'), (2, 'y', 'isa', 'wedge'), (2, 'y', 'supports', 'x'),
    (3, 'a', 'isa', 'brick'), (3, 'b', 'isa', 'wedge'), (3, 'a', 'beside', 'b'))
  SELECT picture < 3 AS is_house, vs_scene(subject, relation, object) AS scene
  FROM links GROUP BY picture;

CREATE TABLE models(name, model);
INSERT INTO models
  SELECT 'undeclared', vs_learn('wood, length, width, grade, made date', clean,
                                wood, length, width, grade, made) FROM parts
  UNION ALL
  SELECT 'few rows', vs_learn('wood tree(hard(oak, ash), pine), length range(0, 150), width,
                               grade set, made date', clean, wood, length, width, grade, made)
  FROM parts WHERE id < 40
  UNION ALL
  SELECT 'allowance', vs_learn('errors=auto, wood, length, width, grade category, made date', noisy,
                               wood, length, width, grade, made) FROM parts WHERE id < 400
  UNION ALL
  SELECT 'weighted', vs_learn('errors=5%, wood, length, width, grade, made date, certainty weight',
                              noisy, wood, length, width, grade, made, certainty)
  FROM parts WHERE id < 100
  UNION ALL
  SELECT 'disjunction', vs_learn_rules('wood, length, width, grade category, made date', either,
                                       wood, length, width, grade, made) FROM parts
  UNION ALL
  SELECT 'fitted', vs_fit('SELECT id, wood, length, width, grade, made, either FROM parts', 'either');

SELECT name, json_extract(vs_info(model), '$.family'), hex(model), hex(vs_sql(model) || (
         SELECT group_concat(quote(vs_covers(model, wood, length, width, grade, made)) ||
                             round(1e9 * vs_vote(model, wood, length, width, grade, made)))
         FROM parts WHERE id >= 2950))
FROM models;

CREATE VIEW tickets AS
  SELECT iif(wood = 'ash', 'Split end on ', 'No fault on ') || wood || ' part ' || (id * 7) AS note,
         json_object('width', width) AS detail, made, either FROM parts WHERE id < 600;
SELECT 'derived', json_extract(vs_info(model), '$.family'), hex(model),
       (SELECT group_concat(rows || ' ' || round(1e9 * low)) FROM vs_segments('tickets', 'either'))
FROM (SELECT vs_fit('tickets', 'either') AS model);

SELECT 'hands', json_extract(vs_info(model), '$.family'), hex(model),
       (SELECT group_concat(vs_predict(model, hand), '') FROM hands)
FROM (SELECT vs_learn('objects=2, suit category, rank category', wins, hand) AS model FROM hands);

SELECT 'house', json_extract(vs_info(model), '$.family'), hex(model),
       (SELECT group_concat(vs_predict(model, scene), '') FROM scenes)
FROM (SELECT vs_learn('scene=on, isa tree(block(brick, wedge))', is_house, scene) AS model
      FROM scenes);

CREATE VIRTUAL TABLE living USING vs(wood, length, width);
INSERT INTO living SELECT clean, wood, length, width FROM parts;
INSERT INTO living(vs_model) VALUES ('rebuild');
SELECT 'table', json_extract(vs_info(model), '$.family'), hex(model),
       (SELECT group_concat(vs_rowid || label || wood || quote(width)) FROM living_content)
FROM living_learnt;
