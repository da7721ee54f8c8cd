-- Small examples for every family, the statements that learn a specimen model from them, and the
-- statements that read a model. The fault, damage and platform tests and the fuzzers share them.
CREATE TABLE parts(id INTEGER PRIMARY KEY, wood, shape, length, grade, size, made, certainty,
                   clean, noisy, either);
WITH RECURSIVE draws(id, r) AS
  (VALUES (1, 20240229) UNION ALL SELECT id + 1, r * 48271 % 2147483647 FROM draws WHERE id < 40)
INSERT INTO parts
SELECT *, clean <> (id % 13 = 0), clean OR (shape = 'Flat' AND grade > 1)
FROM (SELECT *, wood <> 'pine' AND length BETWEEN 1.5 AND 9 AS clean
      FROM (SELECT id, '["oak", "ash", "pine"]' ->> (r % 3) AS wood,
                   '["round", "Flat", " square", null]' ->> (r / 3 % 4) AS shape,
                   r / 12 % 25 / 2.0 AS length, r / 300 % 4 AS grade,
                   '["S", "M", "L"]' ->> (r / 1200 % 3) AS size,
                   date('2024-01-01', printf('+%d days', r / 3600 % 3 * 200)) AS made,
                   (1 + r / 1800000 % 9) / 10.0 AS certainty
            FROM draws));

CREATE TABLE groups(id INTEGER PRIMARY KEY, structure, label, instance);
INSERT INTO groups
SELECT NULL, 'objects', max(wood = 'oak' AND grade > 1), vs_objects(wood, grade / 2)
FROM parts WHERE id < 21 GROUP BY id / 3;

CREATE TABLE links(picture, subject, relation, object);
INSERT INTO links VALUES
  (1, 'a', 'isa', 'brick'), (1, 'b', 'isa', 'wedge'), (1, 'c', 'isa', 'brick'),
  (1, 'a', 'supports', 'b'), (1, 'c', 'supports', 'b'),
  (2, 'x', 'isa', 'brick'), (2, 'y', 'isa', 'brick'), (2, 'z', 'isa', 'brick'),
  (2, 'y', 'supports', 'x'), (2, 'z', 'supports', 'x'),
  (3, 'a', 'isa', 'brick'), (3, 'b', 'isa', 'wedge'), (3, 'c', 'isa', 'brick'),
  (4, 'a', 'isa', 'brick'), (4, 'b', 'isa', 'wedge'), (4, 'c', 'isa', 'brick'),
  (4, 'a', 'supports', 'b'), (4, 'c', 'supports', 'b'), (4, 'a', 'touches', 'c');
INSERT INTO groups
SELECT NULL, 'scene', picture < 3, vs_scene(subject, relation, object) FROM links GROUP BY picture;

CREATE TABLE specimens(name, structure, sql);
WITH
  kinds(undeclared, declared, finite) AS (VALUES (
    'wood, shape, length, grade, size, made',
    'wood tree(hard(oak, ash), pine), shape nocase, length range(0, 12.5), grade set,
     size ordered(S, M, L), made date',
    'wood category(oak, ash, pine), shape set(round, Flat, '' square''), length range(0, 12, 0.5),
     grade set(0, 1, 2, 3), size ordered(S, M, L), made category(2024-01-01, 2024-07-19, 2025-02-04)')),
  recipes(name, function, declaration, label, filter) AS (
    SELECT 'exact, undeclared', 'vs_learn', undeclared, 'clean AND wood = ''oak''', 'id < 20' FROM kinds
    UNION ALL SELECT 'exact, declared', 'vs_learn', declared, 'clean', 'id < 16' FROM kinds
    UNION ALL SELECT 'exact, finite', 'vs_learn', finite, 'id IN (35, 38)', 'id < 6 OR id IN (35, 38)' FROM kinds
    UNION ALL SELECT 'exact, one positive', 'vs_learn', declared, 'id = 36', 'id < 25 OR id = 36' FROM kinds
    UNION ALL SELECT 'exact, no positive', 'vs_learn', finite, '0', 'id < 3' FROM kinds
    UNION ALL SELECT 'exact, collapsed', 'vs_learn', undeclared, 'id % 2', 'id < 30' FROM kinds
    UNION ALL SELECT 'tolerant', 'vs_learn', 'errors=1, ' || finite, 'length < 6', 'id < 7' FROM kinds
    UNION ALL SELECT 'tolerant, automatic', 'vs_learn', 'errors=auto, ' || declared, 'noisy', 'id < 15' FROM kinds
    UNION ALL SELECT 'tolerant, rough', 'vs_learn', 'rough=upper, ' || undeclared, 'length < 6', 'id < 7' FROM kinds
    UNION ALL SELECT 'rules', 'vs_learn_rules', declared, 'either', '1' FROM kinds)
INSERT INTO specimens
SELECT name, 'row', printf('SELECT %s(%Q, %s, %s) FROM parts WHERE %s',
                           function, declaration, label, undeclared, filter)
FROM recipes, kinds
UNION ALL VALUES
  ('tolerant, weighted', 'row',
   'SELECT vs_learn(''errors=10%, wood, shape, length, grade, size, made, certainty weight'', noisy,
                    wood, shape, length, grade, size, made, certainty) FROM parts WHERE id < 9'),
  ('fitted, exact', 'row',
   'SELECT vs_fit(''SELECT id, wood, shape, length, grade, size, made, length < 6 AS clean FROM parts'',
                  ''clean'')'),
  ('fitted, with formats', 'row',
   'SELECT vs_fit(''SELECT wood, shape, replace(length, ''''.'''', '''','''') || '''' €'''' AS length, grade, size,
                    strftime(''''%d.%m.%Y'''', made) AS made, length < 6 AS clean FROM parts WHERE id < 12'', ''clean'')'),
  ('fitted, rules', 'row',
   'SELECT vs_fit(''parts'', ''either'', 1, ''certainty ignore, clean ignore, noisy ignore, family=rules'')'),
  ('derived from text and JSON', 'row',
   'SELECT vs_learn_rules(''wood, shape text, length, grade, size json, made'', shape = ''round'' AND size <> ''S'',
                          wood, shape, length, grade, json_object(''k'', json_object(''size'', size)), made)
    FROM parts'),
  ('derived from dates and pairs', 'row',
   'SELECT vs_learn_rules(''wood, shape, length, grade, size, made date'', length < id % 9 OR id % 7 = 0,
                          wood, NULL, length, id % 9, NULL, date(2460000.5 + id)) FROM parts'),
  ('classes', 'row',
   'SELECT vs_learn_rules(''wood, shape, length, grade, size, made, classes=on'',
                          iif(id = 9, ''NA'', CAST(clean + (wood = ''pine'') * 2 AS TEXT)),
                          wood, shape, length, grade, size, made) FROM parts'),
  ('fitted, classes', 'row',
   'SELECT vs_fit(''SELECT wood, shape, length, grade, size, made,
                           iif(length < 6, ''''Short'''', wood) AS clean FROM parts'', ''clean'')'),
  ('hypothesis', 'row',
   'SELECT vs_hypothesis(''wood tree(hard(oak, ash), pine), shape nocase, length range(0, 12, 0.5), grade set,
                           size ordered(S, M, L), made date'',
                         ''<hard, ''''Flat'''', (1, 9] or missing, not {0, x''''00''''}, M, ?>'')'),
  ('objects', 'objects',
   'SELECT vs_learn(''objects=2, wood, grade'', label, instance) FROM groups WHERE structure = ''objects'''),
  ('objects, declared', 'objects',
   'SELECT vs_learn(''objects=2, wood tree(hard(oak, ash), pine), grade category(0, 1)'', label, instance)
    FROM groups WHERE id < 4'),
  ('scene', 'scene',
   'SELECT vs_learn(''scene=on, isa tree(block(brick, wedge))'', label, instance) FROM groups
    WHERE structure = ''scene''');

-- These take too long to learn for a sweep of every allocation. Each can classify `source`.
CREATE TABLE tests(part REFERENCES parts, day, result, gap);
INSERT INTO tests
SELECT id, date(made, -column1 || ' days'), iif(id % 4 = 0 AND column1 < 30, 'worn', 'fine'), column1 / 8.0
FROM parts, (VALUES (-5), (3), (20), (100));

CREATE VIEW many_parts AS
WITH RECURSIVE draws(id, r) AS
  (VALUES (1, 7) UNION ALL SELECT id + 1, r * 48271 % 2147483647 FROM draws WHERE id < 600)
SELECT id, trim(substr('oak ash pine', 1 + r % 3 * 4, 4)) AS wood, iif(r / 3 % 3, 'round', 'Flat') AS shape,
       r / 12 % 25 / 2.0 AS length, r / 300 % 4 AS grade, substr('SML', 1 + r / 1200 % 3, 1) AS size,
       datetime('2024-01-01', (r / 3600 % 9000) || ' hours') AS made, r / 7 % 11 AS luck
FROM draws;

CREATE TABLE large_specimens(name, source, sql);
WITH recipes(name, source, columns, label, declaration) AS (VALUES
  ('related tables', 'parts', 'id, wood, made', 'id % 4 = 0', 'follow=1, as_of=made'),
  ('rules with a scorecard', 'many_parts', 'wood, shape, length, grade, size, made',
   'length + 2 * grade + 3 * (wood = ''oak'') + luck > 17', ''),
  ('derived from a date', 'many_parts', 'made',
   'strftime(''%w'', made) IN (''0'', ''6'') OR strftime(''%H'', made) > ''17''', ''),
  ('several noisy classes', 'many_parts', 'wood, shape, length, grade, size, made',
   'CASE WHEN luck = 0 THEN size WHEN length < 4 THEN ''S'' WHEN wood = ''oak'' THEN ''M'' ELSE ''L'' END',
   'classes=on'))
INSERT INTO large_specimens
SELECT name, source, printf('SELECT vs_fit(%Q, ''label'', NULL, %Q)',
                            printf('SELECT %s, %s AS label FROM %s', columns, label, source), declaration)
FROM recipes;

-- A reader is for models of one structure, or of any.
CREATE TABLE readers(structure, sql);
WITH
  instances(structure, arguments, source) AS (VALUES
    ('row', 'wood, shape, length, grade, size, made', 'parts WHERE id > 34'),
    ('objects', 'instance', 'groups WHERE id BETWEEN 3 AND 6'),
    ('scene', 'instance', 'groups WHERE structure = ''scene''')),
  calls(call) AS (VALUES ('vs_covers(?1'), ('vs_predict(?1'), ('vs_vote(?1'), ('vs_explain(?1'),
                         ('vs_learn(?1, id % 3 = 0'))
INSERT INTO readers
SELECT structure, printf('SELECT %s, %s) FROM %s', call, arguments, source) FROM instances, calls
UNION ALL VALUES
  (NULL, 'SELECT vs_status(?1)'),
  (NULL, 'SELECT vs_size(?1)'),
  (NULL, 'SELECT vs_info(?1)'),
  (NULL, 'SELECT vs_describe(?1)'),
  (NULL, 'SELECT vs_svg(?1)'),
  (NULL, 'SELECT vs_merge(?1, ?1)'),
  (NULL, 'SELECT vs_status(vs_merge(column1)) FROM (VALUES (?1), (NULL), (?1))'),
  (NULL, 'SELECT * FROM vs_boundary(?1) LIMIT 6'),
  (NULL, 'SELECT * FROM vs_hypotheses(?1) LIMIT 4'),
  (NULL, 'SELECT * FROM vs_rules(?1)'),
  (NULL, 'SELECT * FROM vs_neighbours(?1) LIMIT 12'),
  ('row', 'SELECT vs_generalizes(?1, vs_hypothesis(?1, ''{"wood": ["oak"], "length": {"min": 2}}''))'),
  (NULL, 'SELECT * FROM vs_ask(?1) LIMIT 2'),
  (NULL, 'SELECT vs_sql(?1), vs_sql(?1, ''rule'', ''postgresql''), vs_sql(?1, ''arguments'')'),
  (NULL, 'SELECT vs_sql(?1, ''covers'', ''duckdb'')'),
  (NULL, 'SELECT vs_sql(?1, ''S'', ''spark'')'),
  ('row', 'SELECT vs_explain(?1, vs_row(''made'', made, ''wood'', wood, ''shape'', shape, ''length'', length,
                                        ''grade'', grade, ''size'', size)) FROM parts WHERE id = 33'),
  ('row', 'SELECT vs_vote(?1, a.wood, a.shape, b.length, a.grade, b.size, a.made)
           FROM parts a, parts b WHERE a.id = 36 AND b.id > 36'),
  ('row', 'SELECT vs_explain(?1, NULL, NULL, NULL, NULL, NULL, NULL)'),
  ('row', 'SELECT * FROM vs_classify(?1, ''parts'') WHERE id = 30'),
  ('row', 'SELECT * FROM vs_ask(?1, ''SELECT * FROM parts WHERE id > 30'', ''id'') LIMIT 2'),
  ('row', 'SELECT id, vote FROM vs_ask(?1, ''SELECT * FROM parts WHERE id > 30'', ''id'', ''check'')'),
  ('row', 'SELECT * FROM vs_evaluate(?1, ''SELECT *, clean AS label FROM parts WHERE id > 30'')'),
  ('row', 'SELECT vs_svg(?1, ''SELECT * FROM parts WHERE id > 34'', ''length'', ''wood'')');
