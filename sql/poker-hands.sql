-- Kinds of poker hand, learnt from hands that are labelled yes or no. The order of the cards in a
-- hand means nothing.
.load build/vs
.mode box

CREATE TABLE suits AS
  SELECT value AS suit FROM json_each('["hearts", "diamonds", "clubs", "spades"]');
CREATE TABLE deck AS
  SELECT value AS rank, suit
  FROM json_each('[2, 3, 4, 5, 6, 7, 8, 9, 10, "jack", "queen", "king", "ace"]'), suits;

-- 1,500 hands, shuffled by a fixed formula. Flushes are rare, so every tenth hand is dealt from one
-- suit, and every tenth but one from one suit and the aces.
CREATE TABLE cards AS
  WITH RECURSIVE hands(hand) AS (SELECT 1 UNION ALL SELECT hand + 1 FROM hands WHERE hand < 1500),
  shuffled AS (
    SELECT hand, rank, deck.suit,
           row_number() OVER (PARTITION BY hand ORDER BY
             (hand * 52 + deck.rowid) * (hand * 31 + deck.rowid) * 48271 % 65521, deck.rowid) AS place
    FROM hands, deck, suits
    WHERE suits.rowid = 1 + hand / 10 % 4
      AND (hand % 10 > 1 OR deck.suit = suits.suit OR (hand % 10 = 1 AND rank = 'ace')))
  SELECT hand, rank, suit FROM shuffled WHERE place <= 5;

CREATE TABLE hands AS
  SELECT hand, group_concat(rank || ' ' || suit, ', ') AS shown, vs_objects(rank, suit) AS cards,
         iif(count(DISTINCT suit) = 1, min(suit), NULL) AS flush_of,
         sum(rank IN ('jack', 'queen', 'king') AND suit IN ('hearts', 'diamonds')) >= 2 AS red_faces
  FROM cards GROUP BY hand;

CREATE TABLE language AS SELECT
  'objects=5,
   rank tree(ace, number(2, 3, 4, 5, 6, 7, 8, 9, 10), face(jack, queen, king)),
   suit tree(red(hearts, diamonds), black(clubs, spades))' AS space;

-- Learn from the first 1,000. "All the same suit" is not one concept, but one for each suit.
CREATE TABLE models AS
  SELECT 'two red face cards' AS name, vs_learn(space, red_faces, cards) AS model
  FROM hands, language WHERE hand <= 1000
  UNION ALL
  SELECT 'flush of ' || suit, vs_learn(space, flush_of IS suit, cards)
  FROM hands, language, suits WHERE hand <= 1000 GROUP BY suit;

SELECT name, vs_status(model) AS status, pattern FROM models, vs_boundary(model) WHERE side = 'G';

-- The other 500 are new.
CREATE VIEW verdicts AS
  SELECT hand, name, vs_covers(model, cards) AS covers FROM hands, models WHERE hand > 1000;

SELECT name, sum(covers) AS yes, sum(NOT covers) AS no, sum(covers IS NULL) AS undecided
FROM verdicts GROUP BY name;

SELECT shown, vs_explain(model, cards) AS reason
FROM hands, models WHERE name = 'flush of hearts' AND hand IN (1001, 1040);
