-- Repair a series: put what its trend and seasons suggest in place of its spikes and gaps.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/airline.csv airline

-- A typing error, for 364, and a lost summer, of 491 and 505.
UPDATE airline SET passengers = 246 WHERE month = '1955-07-01';
UPDATE airline SET passengers = 'NA' WHERE month IN ('1958-07-01', '1958-08-01');

CREATE TABLE plan AS
SELECT * FROM outlier_series('airline', 'month', 'passengers') WHERE side IS NOT NULL;

SELECT time, value, side, replacement FROM plan;
SELECT outlier_apply('airline', 'plan') AS written;
