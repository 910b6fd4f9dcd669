-- Which rows steer a regression: leverage, the pull of one point, Cook's distance and DFFITS.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/cars_lever.csv cars_lever
.import --csv sql/data/cars_pull.csv cars_pull
.import --csv sql/data/delivery.csv delivery

SELECT row_id, round(leverage, 7) AS leverage
FROM ols_influence('cars_lever', 'dist', 'speed') WHERE high_leverage;

-- The line with and without row 51.
SELECT points, round(json_extract(fit, '$.coefficients[0]'), 4) AS intercept,
       round(json_extract(fit, '$.coefficients[1]'), 4) AS slope
FROM (SELECT 'all' AS points, fit_json(ols_fit(dist, speed)) AS fit FROM cars_pull UNION ALL
      SELECT 'without 51', fit_json(ols_fit(dist, speed)) FROM cars_pull WHERE rowid <> 51);

-- Fit once, store the fit, and measure every row against it.
CREATE TABLE model AS SELECT ols_fit(time, cases, distance) AS fit FROM delivery;

WITH measured AS (
  SELECT seq, ols_cooks_d(fit, time, cases, distance) AS cooks_d,
         ols_dffits(fit, time, cases, distance) AS dffits,
         json_extract(fit_json(fit), '$.cooks_cutoff') AS cooks_cutoff,
         json_extract(fit_json(fit), '$.dffits_cutoff') AS dffits_cutoff
  FROM delivery, model)
SELECT seq, round(cooks_d, 6) AS cooks_d, round(cooks_cutoff, 6) AS cutoff,
       round(dffits, 6) AS dffits, round(dffits_cutoff, 6) AS cutoff
FROM measured WHERE cooks_d > cooks_cutoff OR abs(dffits) > dffits_cutoff;
