# Runs the *.test files named as arguments, or all of them, and fails if any test does.
package require tcltest 2.5

set files $argv
set argv {}
set here [file dirname [file normalize [info script]]]
source -encoding utf-8 $here/support.tcl
if {![llength $files]} {
    # The folders that mirror ext/. The others need more than the library, and have their own targets.
    set folders [glob -tails -types d -directory $here/../ext *]
    set files [lsort [glob -tails -directory $here *.test "{[join $folders ,]}/*.test"]]
}

# A run meant for another version of SQLite must not pass on the usual one.
if {[info exists env(EXPECTED_SQLITE)]} {
    fresh
    if {![host_has $env(EXPECTED_SQLITE)]} {error "SQLite is [db version], not $env(EXPECTED_SQLITE)"}
    puts "On SQLite [db version]:"
}

foreach name $files {
    fresh
    source -encoding utf-8 $here/$name
}
db close
file delete -force $scratch

set passed $tcltest::numTests(Passed)
set failed $tcltest::numTests(Failed)
set skipped $tcltest::numTests(Skipped)
puts "$passed passed, $failed failed[expr {$skipped ? ", $skipped skipped" : ""}]"
exit [expr {$failed > 0 || $passed == 0}]
