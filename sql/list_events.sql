-- List what happened to a sensor, and draw the days around each event.
.load ./outlier
.mode column
.headers on

-- Six weeks of a made-up meter. It sticks for a day, goes silent for two, and later reads higher.
CREATE TABLE meter AS
WITH RECURSIVE counted(hour) AS (SELECT 0 UNION ALL SELECT hour + 1 FROM counted WHERE hour < 1007)
SELECT datetime('2024-01-01', hour || ' hours') AS ts,
       CASE WHEN hour BETWEEN 240 AND 263 THEN 310
            WHEN hour BETWEEN 480 AND 527 THEN NULL
            ELSE 200 + 2 * (hour % 24) * (24 - hour % 24) + hour * hour * hour % 1009 / 50
                 + 150 * (hour >= 744) END AS watts
FROM counted;

CREATE TABLE events AS SELECT * FROM outlier_events('meter', 'ts', 'watts');
SELECT kind, first_time, last_time, n_rows, round(size) AS size FROM events;

CREATE TABLE baseline AS SELECT * FROM outlier_series('meter', 'ts', 'watts');
SELECT writefile('build/events.svg', plot_grid(svg)) > 0 AS written
FROM (
  SELECT plot_series(time, value, low, high, kind || ' at ' || first_time) AS svg
  FROM events JOIN baseline
    ON time BETWEEN datetime(first_time, '-3 days') AND datetime(first_time, '+4 days')
  GROUP BY first_time, kind
);
