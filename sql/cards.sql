-- A guessing game with playing cards: one player thinks of a kind of card, such as "red face
-- cards", and says yes or no to the cards that the other shows.
.load build/vs
.mode box

CREATE TABLE suits(name, colour);
INSERT INTO suits VALUES ('hearts', 'red'), ('diamonds', 'red'), ('clubs', 'black'), ('spades', 'black');
CREATE TABLE ranks AS
  SELECT value AS name, iif(type = 'integer', 'numbered', 'face') AS class
  FROM json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "jack", "queen", "king"]');
CREATE VIEW deck AS SELECT ranks.name AS rank, suits.name AS suit FROM ranks, suits;

CREATE TABLE game AS
  SELECT vs_space('rank ' || (SELECT vs_tree(name, class) FROM ranks) ||
                  ', suit ' || (SELECT vs_tree(name, colour) FROM suits)) AS model;

.print Before any card, 16 kinds of rank and 7 of suit:
SELECT vs_size(model) AS concepts FROM game;

UPDATE game SET model = (SELECT vs_learn(model, 1, 'queen', 'hearts') FROM game);
.print After a yes to the queen of hearts, the cards worth showing:
SELECT instance, round(vote, 2) AS vote FROM game, vs_ask(model);

CREATE TABLE shown(rank, suit, answer);
INSERT INTO shown VALUES ('king', 'diamonds', 'yes'), ('jack', 'spades', 'no'), (7, 'hearts', 'no');
UPDATE game SET model = (SELECT vs_learn(model, answer, rank, suit) FROM game, shown);

.print After three more cards:
SELECT side, pattern, sql FROM game, vs_boundary(model);
