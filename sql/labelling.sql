-- Label few rows, and learn a rule for the rest. The tickets are made up.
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

-- Start from a few tickets that are known to be urgent.
CREATE TABLE answers(id INTEGER PRIMARY KEY, urgent);
INSERT INTO answers VALUES (2, 1), (10, 1), (12, 1), (27, 1);

CREATE VIEW labelled AS
  SELECT product, plan, channel, region, hours_open, urgent FROM answers JOIN tickets USING (id);
CREATE VIEW unlabelled AS SELECT * FROM tickets WHERE id NOT IN (SELECT id FROM answers);

-- A view that reads a source by name has to be temporary. vs_fit keeps one conjunction while that
-- fits, and then turns to rules. Without 'check', the questions would end as soon as one conjunction
-- decided every ticket, right or not.
CREATE TEMP VIEW current AS SELECT vs_fit('labelled', 'urgent') AS model;
CREATE TEMP VIEW next_question AS
  SELECT id, instance, vote
  FROM vs_ask((SELECT model FROM current), 'unlabelled', 'id', 'check') LIMIT 1;

.print The ticket to look at next:
SELECT * FROM next_question;

-- An application shows that ticket, inserts the person's answer, and repeats for as long as the
-- person likes. Here a trigger stands in for someone with two cases in mind, and gives 80 answers.
PRAGMA recursive_triggers = ON;
CREATE TEMP TABLE turns(number);
CREATE TEMP TRIGGER person AFTER INSERT ON turns WHEN new.number <= 80 BEGIN
  INSERT INTO answers
    SELECT id, plan = 'enterprise' AND hours_open >= 24 OR product = 'billing' AND channel = 'phone'
    FROM next_question JOIN tickets USING (id);
  INSERT INTO turns VALUES (new.number + 1);
END;
INSERT INTO turns VALUES (1);

.print The rule after that:
SELECT (SELECT count(*) FROM answers) AS labels, (SELECT count(*) FROM tickets) AS tickets,
       vs_sql(model, 'plain') AS rule
FROM current;
