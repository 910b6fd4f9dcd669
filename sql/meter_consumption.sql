-- Daily consumption from a meter's running total, which has a glitch, a gap and a reset.
.load ./outlier
.mode column
.headers on

-- Five days of made-up hourly totals. The meter starts again from 0 in hour 80.
CREATE TABLE meter AS
WITH RECURSIVE counted(hour, kwh) AS (
  SELECT 0, 5000
  UNION ALL
  SELECT hour + 1, kwh * (hour <> 79) + 1 + hour * hour % 5 FROM counted WHERE hour < 119
)
SELECT datetime('2024-01-01', hour || ' hours') AS ts,
       CASE WHEN hour = 30 THEN 0 WHEN hour BETWEEN 46 AND 49 THEN NULL ELSE kwh END AS kwh
FROM counted;

SELECT kind, first_time FROM outlier_events('meter', 'ts', 'kwh');

-- The replacements mend the glitch and fill the gap, so a fall that remains is a reset. What was
-- used in that hour is the new total.
CREATE TABLE used AS
SELECT time, CASE WHEN rise < 0 THEN total ELSE rise END AS kwh
FROM (SELECT time, replacement AS total, replacement - lag(replacement) OVER (ORDER BY time) AS rise
      FROM outlier_series('meter', 'ts', 'kwh'));

SELECT date(time) AS day, sum(kwh) AS kwh FROM used GROUP BY day;
