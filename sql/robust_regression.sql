-- Does a model rest on a few rows? Fit it with them, without them, and robustly.
-- The prestige of 102 occupations, by education, the logarithm of income, and the type of work.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/prestige.csv prestige

-- A view adds the logarithm. log2() needs SQLite 3.35, built with its math functions.
CREATE VIEW jobs AS
SELECT occupation, prestige, education, log2(to_number(income)) AS log_income, type FROM prestige;

-- The influential rows. `type` is text, so it is taken as a category.
SELECT row_id AS occupation, round(residual, 1) AS residual, round(cooks_d, 3) AS cooks_d
FROM ols_influence('jobs', 'prestige', 'education, log_income, type')
WHERE key_column = 'occupation' AND high_cooks_d ORDER BY cooks_d DESC;

-- A coefficient can be trusted if the three fits agree to within its standard error.
SELECT term, round(ols.estimate, 2) AS all_rows, round(ols.std_error, 2) AS std_error,
       round(ols.estimate_without, 2) AS without_them, round(robust.estimate, 2) AS robust
FROM ols_coefficients('jobs', 'prestige', 'education, log_income, type') AS ols
JOIN robust_coefficients('jobs', 'prestige', 'education, log_income, type') AS robust USING (term);
