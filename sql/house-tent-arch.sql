-- Winston's blocks world: learn what a house, a tent and an arch are from examples and near misses.
.load build/vs
.mode box

-- A picture is its links. The names of its parts mean nothing to the learner.
CREATE TABLE links(picture, subject, relation, object);
INSERT INTO links
  WITH drawn(picture, links) AS (VALUES
    ('house', '[["a","isa","brick"], ["b","isa","wedge"], ["a","supports","b"]]'),
    ('roof beside', '[["a","isa","brick"], ["b","isa","wedge"], ["a","left_of","b"]]'),
    ('flat roof', '[["a","isa","brick"], ["b","isa","brick"], ["a","supports","b"]]'),
    ('two roofs', '[["a","isa","wedge"], ["b","isa","wedge"], ["a","supports","b"]]'),

    ('tent', '[["a","isa","wedge"], ["b","isa","wedge"], ["a","touches","b"], ["b","touches","a"]]'),
    ('wedges apart', '[["a","isa","wedge"], ["b","isa","wedge"]]'),
    ('lean-to', '[["a","isa","brick"], ["b","isa","wedge"], ["a","touches","b"], ["b","touches","a"]]'),

    ('arch', '[["p","isa","brick"], ["q","isa","brick"], ["t","isa","brick"],
               ["p","supports","t"], ["q","supports","t"], ["p","left_of","q"]]'),
    ('gabled arch', '[["p","isa","brick"], ["q","isa","brick"], ["t","isa","wedge"],
                      ["p","supports","t"], ["q","supports","t"], ["p","left_of","q"]]'),
    ('fallen top', '[["p","isa","brick"], ["q","isa","brick"], ["t","isa","brick"],
                     ["p","left_of","q"]]'),
    ('one post', '[["p","isa","brick"], ["q","isa","brick"], ["t","isa","brick"],
                   ["p","supports","t"], ["p","left_of","q"]]'),
    ('no gap', '[["p","isa","brick"], ["q","isa","brick"], ["t","isa","brick"],
                 ["p","supports","t"], ["q","supports","t"], ["p","left_of","q"], ["p","touches","q"]]'),

    -- New pictures, with other names.
    ('cottage', '[["thatch","isa","wedge"], ["walls","isa","brick"], ["walls","supports","thatch"]]'),
    ('bivouac', '[[1,"isa","wedge"], [2,"isa","wedge"], [1,"touches",2], [2,"touches",1]]'),
    ('gate', '[["lintel","isa","brick"], ["east","isa","brick"], ["west","isa","brick"],
               ["east","supports","lintel"], ["west","supports","lintel"], ["west","left_of","east"]]'),
    ('wall', '[["cap","isa","brick"], ["east","isa","brick"], ["west","isa","brick"],
               ["east","supports","cap"], ["west","supports","cap"], ["west","left_of","east"],
               ["east","touches","west"]]'),
    ('gallows', '[["beam","isa","brick"], ["pole","isa","brick"], ["stump","isa","brick"],
                  ["pole","supports","beam"], ["stump","left_of","pole"]]'),
    ('ball on posts', '[["x","isa","ball"], ["y","isa","brick"], ["z","isa","brick"],
                        ["y","supports","x"], ["z","supports","x"], ["y","left_of","z"]]'))
  SELECT picture, value ->> 0, value ->> 1, value ->> 2 FROM drawn, json_each(links);

CREATE VIEW scenes AS
  SELECT picture, vs_scene(subject, relation, object) AS scene FROM links GROUP BY picture;

CREATE TABLE lessons(concept, picture, is_example);
INSERT INTO lessons VALUES
  ('house', 'house', 1), ('house', 'roof beside', 0), ('house', 'flat roof', 0),
  ('house', 'two roofs', 0),
  ('tent', 'tent', 1), ('tent', 'wedges apart', 0), ('tent', 'lean-to', 0),
  ('arch', 'arch', 1), ('arch', 'gabled arch', 1), ('arch', 'fallen top', 0),
  ('arch', 'one post', 0), ('arch', 'no gap', 0);

CREATE TABLE models AS
  SELECT concept,
         vs_learn('scene=on, isa tree(block(brick, wedge), ball)', is_example, scene) AS model
  FROM lessons JOIN scenes USING (picture) GROUP BY concept;

SELECT concept, vs_info(model) ->> 'description' AS description FROM models;

CREATE VIEW verdicts AS
  SELECT picture, concept, vs_covers(model, scene) AS covers, vs_explain(model, scene) AS reason
  FROM scenes, models WHERE picture NOT IN (SELECT picture FROM lessons);

SELECT picture, concept FROM verdicts WHERE covers ORDER BY picture;
SELECT picture, reason FROM verdicts WHERE concept = 'arch' ORDER BY picture;
