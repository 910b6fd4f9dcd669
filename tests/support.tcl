# What the test files share: a connection `db`, sample data, and ways to state expectations.
package require sqlite3
namespace import tcltest::test
encoding system utf-8

set root [file dirname $here]
set library $env(OUTLIER_LIBRARY)
set scratch $root/build/scratch-[pid]
file mkdir $scratch

proc connect {name {path :memory:} args} {
    sqlite3 $name $path {*}$args
    $name nullvalue NULL
    $name enable_load_extension 1
    $name eval {SELECT load_extension($::library)}
}

# Replaces `db` with a connection to an empty database, and restarts the random numbers.
proc fresh {{path :memory:}} {
    catch {db close}
    if {$path ne ":memory:"} {file delete $path $path-journal}
    connect db $path
    expr {srand(1)}
}

# Loads a sample as NAME, with numbers and NULLs, and as NAME_text, the way .import leaves it.
proc load_sample {name} {
    set rows [lassign [split [string trim [read_file $::root/sql/data/$name.csv]] \n] header]
    set columns [split $header ,]
    db eval "CREATE TABLE ${name}_text([join $columns { TEXT, }] TEXT);
             CREATE TABLE ${name}([join $columns { NUMERIC, }] NUMERIC)"
    foreach row $rows {
        db eval "INSERT INTO ${name}_text VALUES('[join [split $row ,] ',']');
                 INSERT INTO $name VALUES([string map {NA NULL} $row])"
    }
}

proc read_file {path} {
    set channel [open $path]
    try {read $channel} finally {close $channel}
}

proc write_file {path text} {
    set channel [open $path w]
    try {puts -nonewline $channel $text} finally {close $channel}
}

# Makes a table of one column x from SQL literals.
proc column_of {table values} {
    db eval "DROP TABLE IF EXISTS $table; CREATE TABLE ${table}(x)"
    db transaction {
        foreach value $values {db eval "INSERT INTO $table VALUES($value)"}
    }
}

# The same from texts, as .import leaves them.
proc texts_of {table texts} {column_of $table [lmap text $texts {db onecolumn {SELECT quote(CAST($text AS TEXT))}}]}

# Makes a table from a select list over i = 1..rows. uniform() and normal() are seeded.
proc generate {table rows columns} {
    db function uniform -returntype real {expr {rand()}}
    db function normal -returntype real normal
    db eval "DROP TABLE IF EXISTS $table; CREATE TABLE $table AS
             WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < $rows)
             SELECT $columns FROM s"
}

proc normal {} {expr {sqrt(-2 * log(rand())) * cos(6.283185307179586 * rand())}}

# Runs a script in the sqlite3 shell, in a folder laid out like the root, and returns its output.
proc shell {script {database :memory:}} {
    if {![file exists $::scratch/sql]} {
        file link -symbolic $::scratch/sql $::root/sql
        file link -symbolic $::scratch/outlier[info sharedlibextension] $::library
        file mkdir $::scratch/build
    }
    cd $::scratch
    try {exec sqlite3 -bail $database << $script 2>@1} finally {cd $::root}
}

# Lists match if their numbers agree within a relative tolerance and all else is equal.
proc first_difference {expected actual {tolerance 1e-9} {floor 1e-300}} {
    if {[llength $expected] != [llength $actual]} {
        return "[llength $actual] values, not [llength $expected]"
    }
    foreach want $expected got $actual {
        if {$want eq $got} continue
        if {![string is double -strict $want] || ![string is double -strict $got]
            || abs($want) == Inf || abs($got) == Inf
            || abs($want - $got) > $tolerance * max(abs($want), $floor)} {
            return "$got, not $want"
        }
    }
}

tcltest::customMatch near {apply {{want got} {expr {[first_difference $want $got] eq ""}}}}
tcltest::customMatch same {apply {{want got} {expr {[first_difference $want $got 0] eq ""}}}}

proc gives {name sql expected {match near}} {
    uplevel #0 [list test $name $sql -body [list db eval $sql] -match $match -result $expected]
}

proc fails {name sql message} {
    uplevel #0 [list test $name $sql -body [list db eval $sql] -returnCodes error -result $message]
}

# As `gives` and `fails`, on a new database that the script `setup` fills.
proc given {name setup sql expected {match near}} {
    fresh
    uplevel #0 $setup
    gives $name $sql $expected $match
}

proc given_fails {name setup sql message} {
    fresh
    uplevel #0 $setup
    fails $name $sql $message
}

# Two queries agree, and give something. Numbers smaller than `floor` are compared as if that size.
proc agree {name sql other {tolerance 1e-9} {floor 1e-300}} {
    matches $name $sql [uplevel #0 [list db eval $other]] $tolerance $floor
}

proc matches {name sql expected {tolerance 1e-9} {floor 1e-300}} {
    if {![llength $expected]} {error "$name expects nothing"}
    test $name $sql -body {
        first_difference $expected [uplevel #0 [list db eval $sql]] $tolerance $floor
    } -result {}
}

proc host_has {version} {package vsatisfies [db version] $version}

# The values that tests/reference/generate.R computed, by name.
set reference [string map {NaN NULL NA NULL} [read_file $here/reference/values.txt]]
proc from_r {name} {dict get $::reference $name}

# A JSON array of numbers as a list.
proc numbers_in {json} {string map {null NULL 9e999 Inf} [split [string trim $json {[]}] ,]}

# The named members of a flat JSON object, with arrays spliced in.
proc members {json names} {
    join [lmap name $names {
        regexp "\"$name\":(\\\[\[^\]\]*\\\]|\[^,\}\]*)" $json -> value
        numbers_in $value
    }]
}

source $here/brute_force.tcl
