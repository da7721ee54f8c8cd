-- Label few rows, and let them decide the rest. The tickets are made up.
.load build/vs
.mode box

CREATE TABLE tickets AS
  WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 2000)
  SELECT id,
         json_array('billing', 'search', 'storage') ->> (id % 3) AS product,
         json_array('free', 'team', 'enterprise', 'trial') ->> (id % 4) AS plan,
         json_array('mail', 'chat', 'phone', 'form', 'forum') ->> (id % 5) AS channel,
         json_array('north', 'south') ->> (id % 7 % 2) AS region,
         id * 37 % 97 AS hours_open
  FROM n;

-- Start from one ticket that is known to be urgent.
CREATE TABLE answers(id INTEGER PRIMARY KEY, urgent);
INSERT INTO answers VALUES (2, 1);

CREATE VIEW current AS
  SELECT vs_learn('product, plan, channel, region, hours_open', urgent,
                  product, plan, channel, region, hours_open) AS model
  FROM answers JOIN tickets USING (id);

-- A view that reads a source by name has to be temporary.
CREATE TEMP VIEW next_question AS
  SELECT id, instance, vote FROM vs_ask((SELECT model FROM current), 'tickets', 'id') LIMIT 1;

.print The ticket to look at next:
SELECT * FROM next_question;

-- An application shows that ticket, inserts the person's answer, and repeats until there is no
-- question. Here a trigger stands in for the person.
PRAGMA recursive_triggers = ON;
CREATE TEMP TABLE turns(number);
CREATE TEMP TRIGGER person AFTER INSERT ON turns WHEN EXISTS (SELECT 1 FROM next_question) BEGIN
  INSERT INTO answers
    SELECT id, plan = 'enterprise' AND hours_open >= 24 FROM next_question JOIN tickets USING (id);
  INSERT INTO turns VALUES (new.number + 1);
END;
INSERT INTO turns VALUES (1);

.print Once every ticket is decided:
SELECT (SELECT count(*) FROM answers) AS labels, (SELECT count(*) FROM tickets) AS tickets,
       vs_sql(model) AS rule
FROM current;
