-- Find where an incident lies in a request log. The requests are made up: from 10:00 on, release
-- 2.4 fails in eu-west, and large uploads have always been slow.
.load build/vs
.mode box

CREATE TABLE requests AS
  WITH RECURSIVE n(id, r, luck) AS (
    SELECT 1, 2024, 77 UNION ALL
    SELECT id + 1, r * 48271 % 2147483647, luck * 16807 % 2147483647 FROM n WHERE id < 12000)
  SELECT at, endpoint, region, release, client, kilobytes,
         iif(luck % 100 < iif(at >= '2024-05-06 10:00' AND release = 'v2.4' AND region = 'eu-west',
                              45, 2), 503, 200) AS status,
         40 + luck / 100 % 80 + iif(endpoint = '/upload' AND kilobytes >= 600, 300, 0) AS ms
  FROM (SELECT luck, datetime('2024-05-06 09:00', printf('+%d seconds', id * 0.6 - 1)) AS at,
               json_array('/search', '/cart', '/login', '/upload') ->> (r % 4) AS endpoint,
               json_array('eu-west', 'us-east', 'ap-south') ->> (r / 4 % 3) AS region,
               json_array('v2.2', 'v2.3', 'v2.4') ->> (r / 12 % 3) AS release,
               json_array('ios', 'android', 'web') ->> (r / 36 % 3) AS client,
               r / 108 % 1000 AS kilobytes
        FROM n);

.print Which requests fail?
CREATE TEMP VIEW failing AS SELECT * FROM vs_segments('requests', 'status >= 500', NULL, 'ms ignore');
SELECT description, rows, round(value, 2) AS failed, round(rest, 2) AS elsewhere FROM failing;

.print What raised the failure rate from one hour to the next?
CREATE TEMP VIEW worse AS SELECT * FROM vs_changes(
  'SELECT * FROM requests WHERE at < ''2024-05-06 10:00''',
  'SELECT * FROM requests WHERE at >= ''2024-05-06 10:00''', 'avg(status >= 500)', 'ms ignore');
SELECT rank, description, round(value_before, 2) AS before, round(value_after, 2) AS after FROM worse;

.print Which requests are slow?
CREATE TEMP VIEW slow AS SELECT * FROM vs_segments('requests', 'ms');
SELECT description, rows, round(value) AS ms, round(rest) AS elsewhere FROM slow;
