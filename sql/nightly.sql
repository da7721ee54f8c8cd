-- One model for each machine, brought up to date every night from that day's rows alone.
.load build/vs
.mode box

CREATE TABLE runs(day TEXT, machine TEXT, material TEXT, speed INTEGER, jammed INTEGER);
CREATE TABLE models(machine TEXT PRIMARY KEY, model BLOB NOT NULL, through TEXT NOT NULL);

-- The nightly job. Each model records the last day that it has had, so running the job twice, or
-- missing a night, does no harm. Run it only once a day's rows are all in.
CREATE VIEW nightly(day) AS SELECT NULL WHERE 0;
CREATE TRIGGER learn_new_days INSTEAD OF INSERT ON nightly BEGIN
  INSERT INTO models
    SELECT machine, vs_learn('material, speed', jammed, material, speed), new.day
    FROM runs LEFT JOIN models USING (machine)
    WHERE day > coalesce(through, '') AND day <= new.day
    GROUP BY machine
  ON CONFLICT (machine) DO UPDATE
    SET model = vs_merge(model, excluded.model), through = excluded.through;
END;

INSERT INTO runs VALUES
  ('2024-03-04', 'folder', 'card', 90, 1), ('2024-03-04', 'folder', 'card', 40, 0),
  ('2024-03-04', 'cutter', 'vinyl', 30, 1), ('2024-03-04', 'cutter', 'paper', 30, 0);
INSERT INTO nightly VALUES ('2024-03-04');

INSERT INTO runs VALUES
  ('2024-03-05', 'folder', 'paper', 75, 1), ('2024-03-05', 'folder', 'paper', 60, 0),
  ('2024-03-05', 'cutter', 'vinyl', 80, 1), ('2024-03-05', 'binder', 'card', 20, 1);
INSERT INTO nightly VALUES ('2024-03-05');
INSERT INTO nightly VALUES ('2024-03-05');

SELECT machine, through, vs_sql(model, 'S') AS jams_so_far FROM models ORDER BY machine;
