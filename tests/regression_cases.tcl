# The tables and models of tests/reference/regression.R, and the values that R gave for them.

set regression_reference [string map {NaN NULL NA NULL} [read_file $here/reference/regression.txt]]
proc from_r_model {name part} {dict get $::regression_reference $name/$part}

# Makes `imported`, as .import leaves the sample; `jobs`, with numbers and more columns; and `many`.
proc load_regression_tables {} {
    db eval {CREATE TABLE imported(occupation TEXT, prestige TEXT, education TEXT, income TEXT,
                                   women TEXT, type TEXT)}
    foreach line [lrange [split [string trim [read_file $::root/sql/data/prestige.csv]] \n] 1 end] {
        db eval "INSERT INTO imported VALUES('[join [split $line ,] ',']')"
    }
    db eval {
        CREATE TABLE jobs AS
        SELECT *, min(income / 4000, 2) * 5 AS band,
               CASE seq WHEN 5 THEN 'solo' ELSE type END AS with_solo,
               CASE seq WHEN 5 THEN 'alone' ELSE type END AS solo_first,
               2 * education AS twice, type = 'wc' AS is_wc,
               (type <> 'wc') * (1 + women) AS none_for_wc
        FROM (SELECT rowid AS seq, prestige + 0.0 AS prestige, education + 0.0 AS education,
                     income + 0 AS income, women + 0.0 AS women, nullif(type, 'NA') AS type
              FROM imported);
        CREATE TABLE schooled AS SELECT * FROM jobs WHERE education > 11;
        CREATE TABLE extremes AS SELECT * FROM jobs WHERE education < 9 OR education > 13;
    }
    generate many 6000 {
        i * i % 1009 + (i % 10 = 0) * 3000 AS a, i * 7919 % 101 AS b,
        char(97 + i * i * i % 10007 % 6) AS k,
        2 * (i * i % 1009) - 3 * (i * 7919 % 101) + 40 * (i * i * i % 10007 % 6)
          + i * i * 31 % 211 + i * i * i % 223 + (i % 10 = 5) * 2000 AS y}
}

# Each case's name, and the arguments and options of a call.
set regression_cases {
    category             {('imported', 'prestige', 'education, type, income') WHERE 1}
    two_categories       {('jobs', 'prestige', 'band, education, type') WHERE categories = 'band'}
    categories_alone     {('jobs', 'prestige', 'type') WHERE 1}
    zero_weights         {('imported', 'prestige', 'education, income, type') WHERE weights = 'women'}
    level_of_one_row     {('jobs', 'prestige', 'education, with_solo') WHERE 1}
    baseline_of_one_row  {('jobs', 'prestige', 'education, solo_first') WHERE 1}
    collinear            {('jobs', 'prestige', 'education, twice, is_wc, type, income') WHERE 1}
    level_without_weight {('jobs', 'prestige', 'education, type') WHERE weights = 'none_for_wc'}
    lacks_baseline       {('schooled', 'prestige', 'income, type') WHERE 1}
    lacks_last_level     {('extremes', 'prestige', 'income, type') WHERE 1}
    many_rows            {('many', 'y', 'a, b, k') WHERE 1}
}
