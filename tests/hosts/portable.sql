-- Results that must be the same on every platform. It runs after the fixture.
SELECT fit_json(fit) FROM stored_fits;
SELECT outlier_undo('stored_readings', 'stored_plan');

CREATE TABLE t AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 3000)
SELECT i, i * i % 1009 / 7.0 AS a, i * i * i % 10007 / 13.0 + (i % 500 = 0) * 9000 AS b,
       i * 7919 % 101 || ',5' AS c FROM s;

SELECT hex(iqr_fit(b)), hex(sigma_fit(c)), hex(mad_fit(a)), hex(gesd_fit(b)), hex(ols_fit(a, b, c)) FROM t;
SELECT hex(sigma_fit(to_number('1.2345678901234567e-200') * a)), iqr_outliers(b * b * b * b * b * b) FROM t;
SELECT count(*), hex(sigma_fit(low)) FROM outlier_cells('t', '*', 'mad') WHERE order_by = 'i' AND window_radius = 200;
SELECT row_id, col, side, hex(sigma_fit(replacement)) FROM outlier_cells('t', 'a, b, c') GROUP BY 1, 2;
SELECT hex(column_sketch(b)), hex(ols_sketch(a, b, c)), hex(sketch_fit(column_sketch(a), 'iqr')) FROM t;

-- iforest and mcd end in exp() and log(), whose last digit is up to the platform's libm.
SELECT arg_method, sum(is_outlier), printf('%.9e', sigma(score)),
       CASE WHEN arg_method NOT IN ('iforest', 'mcd') THEN hex(sigma_fit(score)) END
FROM outlier_scores('t', 'a, b, c, a, b, c, a, b, c, i')
WHERE arg_method IN ('mahalanobis', 'mcd', 'iforest', 'lof', 'dbscan', 'kmeans', 'knn') GROUP BY 1;
SELECT hex(mahalanobis_fit(a, b, c)), hex(mcd_fit(a, b, c)), hex(mcd_fit(a, b * (i % 9 = 0))),
       hex(iforest_fit(a, b, c)), hex(kmeans_fit(a, b, c)), hex(knn_fit(a, b, c)) FROM t;
SELECT plot_box_text(b, i % 2) FROM t;
