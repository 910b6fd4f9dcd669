-- Repair many sensors in one table, laid out as Home Assistant's `states` is: every value is text,
-- 'unavailable' marks a gap, and some entities are not numbers at all.
.load ./outlier
.mode column
.headers on

-- Ten days of made-up hourly states.
CREATE TABLE states(state_id INTEGER PRIMARY KEY, entity_id TEXT, state TEXT, last_updated_ts REAL);
CREATE TEMP TABLE hours AS
WITH RECURSIVE counted(hour) AS (SELECT 0 UNION ALL SELECT hour + 1 FROM counted WHERE hour < 239)
SELECT hour, 1704067200 + 3600 * hour AS ts, hour % 24 * (24 - hour % 24) / 144.0 AS daylight,
       hour * hour * hour % 1009 / 1009.0 - 0.5 AS noise
FROM counted;

INSERT INTO states(entity_id, state, last_updated_ts)
SELECT 'sensor.temperature',
       CASE WHEN hour = 100 THEN '85.0' WHEN hour IN (150, 151) THEN 'unavailable'
            ELSE printf('%.1f', 17 + 5 * daylight + noise / 2) END, ts FROM hours
UNION ALL
SELECT 'sensor.humidity',
       CASE WHEN hour = 60 THEN '0' WHEN hour BETWEEN 180 AND 199 THEN 'unavailable'
            ELSE printf('%.1f', 60 - 15 * daylight - 2 * noise) END, ts FROM hours
UNION ALL
SELECT 'light.porch', CASE WHEN daylight < 0.5 THEN 'on' ELSE 'off' END, ts FROM hours;

-- The entities whose states are numbers, gaps aside.
CREATE TEMP VIEW measurements AS
SELECT * FROM states WHERE entity_id IN (
  SELECT entity_id FROM states WHERE state NOT IN ('unavailable', 'unknown', '')
  GROUP BY entity_id HAVING count(try_number(state)) = count(*)
);

-- Each entity is a series of its own. An outage of more than six hours stays as it is.
CREATE TABLE plan AS
SELECT * FROM outlier_series('measurements', 'last_updated_ts', 'state')
WHERE key_column = 'state_id' AND group_by = 'entity_id' AND max_gap = '6 hours'
  AND replacement IS NOT value;

SELECT grp AS entity_id, datetime(time, 'unixepoch') AS time, value, side, replacement FROM plan;
SELECT outlier_apply('states', 'plan') AS written;
