-- Leverage, Cook's distance and DFFITS by row, with their cutoffs.
.load ./outlier
.import --csv sql/data/delivery.csv delivery

CREATE TABLE rows AS
SELECT *, (SELECT fit_json(ols_fit(time, cases, distance)) FROM delivery) AS fit
FROM ols_influence('delivery', 'time', 'cases, distance');

SELECT writefile('build/influence.svg', plot_grid(svg, 1)) > 0 AS written FROM (
  SELECT plot_index(row_id, leverage, json_extract(fit, '$.leverage_cutoff'), 'Leverage',
                    json_object('x_label', 'row', 'y_label', 'hat value')) AS svg FROM rows UNION ALL
  SELECT plot_index(row_id, cooks_d, json_extract(fit, '$.cooks_cutoff'), 'Cook''s distance',
                    json_object('x_label', 'row', 'y_label', 'distance')) FROM rows UNION ALL
  SELECT plot_index(row_id, dffits, json_extract(fit, '$.dffits_cutoff'), 'DFFITS',
                    json_object('x_label', 'row', 'y_label', 'change in fit')) FROM rows
);
