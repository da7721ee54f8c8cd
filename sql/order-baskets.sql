-- Which orders got the voucher? An order is any number of items, and the rule is about two of them.
.load build/vs
.mode box

CREATE TABLE items(order_id INTEGER, product TEXT, size TEXT);
INSERT INTO items VALUES
  (1, 'beer', 'large'), (1, 'crisps', 'small'), (1, 'milk', 'small'),
  (2, 'nuts', 'large'), (2, 'wine', 'large'),
  (3, 'bread', 'small'), (3, 'wine', 'large'), (3, 'soap', 'small'), (3, 'crisps', 'small'),
  (4, 'beer', 'large'), (4, 'bread', 'small'),
  (5, 'crisps', 'large'), (5, 'milk', 'large'), (5, 'nuts', 'small'),
  (6, 'wine', 'large'),
  (7, 'soap', 'large'), (7, 'beer', 'large'), (7, 'bread', 'large'), (7, 'milk', 'small'),
  (7, 'nuts', 'small'),
  (8, 'wine', 'small'), (8, 'nuts', 'small'),
  (9, 'beer', 'large'), (9, 'wine', 'large'), (9, 'soap', 'small');

CREATE TABLE orders(id INTEGER PRIMARY KEY, voucher TEXT);
INSERT INTO orders VALUES (1, 'yes'), (2, 'yes'), (3, 'yes'), (4, 'no'), (5, 'no'), (6, 'no'),
  (7, NULL), (8, NULL), (9, NULL);

CREATE VIEW baskets AS
  SELECT id, voucher, vs_objects(product, size) AS basket
  FROM orders JOIN items ON order_id = id GROUP BY id;

-- Orders without a label are passed over.
CREATE TABLE models AS
  SELECT vs_learn('objects=2,
                   product tree(drink(beer, wine), snack(crisps, nuts), staple(bread, milk, soap)),
                   size', voucher, basket) AS model
  FROM baskets;

SELECT side, pattern FROM models, vs_boundary(model);

CREATE VIEW verdicts AS
  SELECT id, vs_covers(model, basket) AS covers, vs_vote(model, basket) AS vote,
         vs_explain(model, basket) AS reason
  FROM baskets, models WHERE voucher IS NULL;
SELECT * FROM verdicts;

-- The order whose label would teach the most.
SELECT instance, vote FROM models, vs_ask(model) LIMIT 1;
