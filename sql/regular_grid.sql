-- Put a series on a regular grid: add the rows that are absent, and fill them.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/airline.csv airline
DELETE FROM airline WHERE month IN ('1953-03-01', '1958-07-01', '1958-08-01');

-- A row for every month, with a blank where there was none. Change '+1 month' for another step.
CREATE TABLE grid AS
WITH RECURSIVE months(month) AS (
  SELECT min(month) FROM airline
  UNION ALL
  SELECT date(month, '+1 month') FROM months WHERE month < (SELECT max(month) FROM airline)
)
SELECT month, passengers FROM months LEFT JOIN airline USING (month);

CREATE TABLE plan AS
SELECT * FROM outlier_series('grid', 'month', 'passengers') WHERE side = 'missing';
SELECT time, replacement FROM plan;
SELECT outlier_apply('grid', 'plan') AS written;
