-- Keep a sketch for each day, and roll the last 30 up into fences.
.load ./outlier
.mode column
.headers on

-- Forty-five days of a meter that is read every minute. Its load rises, and it fails now and then.
CREATE TABLE readings AS
WITH RECURSIVE minutes(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM minutes WHERE i < 45 * 1440 - 1)
SELECT datetime('2024-03-01', i || ' minutes') AS time,
       CASE WHEN i % 9000 = 500 THEN -999 ELSE 300 + i / 1440 + i * 7919 % 101 END AS watts
FROM minutes;

CREATE TABLE daily_sketches(day TEXT PRIMARY KEY, watts BLOB);

-- Run this every night. It sketches the latest day again, in case that was not over, and all later
-- ones. The readings of earlier days are no longer needed.
INSERT OR REPLACE INTO daily_sketches
SELECT date(time), column_sketch(watts) FROM readings
WHERE time >= (SELECT coalesce(max(day), '') FROM daily_sketches)
GROUP BY date(time);

CREATE VIEW last_30_days AS
SELECT count(*) AS days, sketch_fit(sketch_merge(watts)) AS fit FROM daily_sketches
WHERE day > (SELECT date(max(day), '-30 days') FROM daily_sketches);

SELECT days, json_extract(fit_json(fit), '$.n') AS readings,
       round(json_extract(fit_json(fit), '$.low')) AS low,
       round(json_extract(fit_json(fit), '$.high')) AS high
FROM last_30_days;

-- Judge new readings by those fences.
CREATE TABLE today(watts);
INSERT INTO today VALUES (395), (3950), (-999), (410);
SELECT row_id, value, side FROM outlier_cells('today', 'watts')
WHERE using_fit = (SELECT fit FROM last_30_days);
