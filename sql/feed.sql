-- Triggers copy each reviewed claim into a vs table, and a view classifies the others with a model
-- that is always current. The example has the claim's id as its rowid, so it can be taken back.
.load build/vs
.mode box

CREATE TABLE claims(id INTEGER PRIMARY KEY, kind TEXT, amount REAL, approved INTEGER);
CREATE VIRTUAL TABLE reviews USING vs(kind category, amount range);

CREATE TRIGGER claim_added AFTER INSERT ON claims WHEN new.approved IS NOT NULL BEGIN
  INSERT INTO reviews(rowid, label, kind, amount) VALUES (new.id, new.approved, new.kind, new.amount);
END;
CREATE TRIGGER claim_changed AFTER UPDATE ON claims BEGIN
  DELETE FROM reviews WHERE rowid = old.id;
  INSERT INTO reviews(rowid, label, kind, amount)
    SELECT new.id, new.approved, new.kind, new.amount WHERE new.approved IS NOT NULL;
END;
CREATE TRIGGER claim_removed AFTER DELETE ON claims BEGIN
  DELETE FROM reviews WHERE rowid = old.id;
END;

-- One contradictory review collapses the model. The CASE then leaves every claim to a person.
CREATE VIEW waiting AS
  SELECT id, kind, amount,
    CASE WHEN (SELECT vs_status(vs_model) FROM reviews) <> 'collapsed'
      THEN vs_covers((SELECT vs_model FROM reviews), kind, amount) END AS approve
  FROM claims WHERE approved IS NULL;

INSERT INTO claims VALUES
  (1, 'travel', 40, 1), (2, 'travel', 180, 1), (3, 'travel', 900, 0), (4, 'gifts', 60, 0),
  (5, 'travel', 95, NULL), (6, 'travel', 300, NULL), (7, 'travel', 450, NULL),
  (8, 'travel', 1200, NULL);
SELECT * FROM waiting;

-- Approving the claim for 450 also settles the one for 300.
UPDATE claims SET approved = 1 WHERE id = 7;
SELECT * FROM waiting;
