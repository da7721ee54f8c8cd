-- Find the group for which an experiment works differently. The visits are made up: the new page
-- adds two points of conversion for everyone, and twenty more for new visitors on a phone. Members
-- convert more in both arms, which is no effect of the page.
.load build/vs
.mode box

CREATE TABLE visits AS
  WITH RECURSIVE n(id, r, luck) AS (
    SELECT 1, 2024, 77 UNION ALL
    SELECT id + 1, r * 48271 % 2147483647, luck * 16807 % 2147483647 FROM n WHERE id < 16000)
  SELECT id, arm, device, visitor, country, age,
         luck % 100 < iif(visitor = 'member', 30, 10)
                      + (arm = 'new page') * iif(device = 'phone' AND visitor = 'new', 22, 2) AS converted
  FROM (SELECT id, luck, json_array('control', 'new page') ->> (r % 2) AS arm,
               json_array('phone', 'tablet', 'desktop') ->> (r / 2 % 3) AS device,
               json_array('new', 'returning', 'member') ->> (r / 6 % 3) AS visitor,
               json_array('de', 'fr', 'it', 'pl') ->> (r / 18 % 4) AS country,
               18 + r / 72 % 60 AS age
        FROM n);

-- Rank 0 is the effect on everyone. A later row is listed only if chance cannot explain it, however
-- many groups were looked at.
CREATE TEMP VIEW effects AS SELECT * FROM vs_changes(
  'SELECT * FROM visits WHERE arm = ''control''', 'SELECT * FROM visits WHERE arm = ''new page''',
  'avg(converted)');
SELECT rank, description, round(value_before, 3) AS control, round(value_after, 3) AS new_page,
       round(change, 3) AS effect
FROM effects;
