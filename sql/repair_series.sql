-- Repair a series: a Hampel filter for spikes, and straight lines across the gaps.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/ozone.csv ozone

CREATE TABLE plan AS
SELECT * FROM outlier_cells('ozone', 'pressure_height', 'mad')
WHERE order_by = 'seq' AND window_radius = 7 AND how = 'median' AND how_missing = 'linear';

SELECT row_id, value, side, round(replacement, 1) AS replacement FROM plan;
SELECT outlier_apply('ozone', 'plan') AS written;
