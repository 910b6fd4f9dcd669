# Reading the SVG and HTML that the plots and the report give.

# Parses markup with xmllint, which fails on any flaw, and answers an XPath query on it.
proc xpath {markup query} {
    write_file $::scratch/picture.xml [string map {{ xmlns="http://www.w3.org/2000/svg"} {}} $markup]
    string trim [exec xmllint --nonet --xpath $query $::scratch/picture.xml]
}

# The markup that `sql` gives answers the XPath query as expected.
proc shows {name sql query expected} {
    uplevel #0 [list test $name $sql -body "xpath \[[list db onecolumn $sql]\] [list $query]" \
        -result $expected -match near]
}

# The elements with this tag whose attributes match a glob pattern. Each is a dict of its
# attributes, with the text that follows its start tag under `text`.
proc elements {svg tag {pattern *}} {
    lmap {-> attributes text} [regexp -all -inline "<$tag (\[^>\]*)>(\[^<\]*)" $svg] {
        if {![string match $pattern $attributes]} continue
        set element [dict create text $text]
        foreach {-> name value} [regexp -all -inline {([\w-]+)="([^"]*)"} $attributes] {
            dict set element $name $value
        }
        set element
    }
}

# The named attributes of each element, as one flat list.
proc attributes {elements args} {
    join [lmap element $elements {lmap name $args {dict get $element $name}}]
}

# The value and the position of each tick on the x or the y axis, as a reader would take them: from
# the grid lines and the numbers beside them.
proc ticks_of {svg axis} {
    set grid [lmap line [elements $svg line {*stroke="#e6e6e6"*}] {
        if {[dict get $line ${axis}1] != [dict get $line ${axis}2]} continue
        dict get $line ${axis}1
    }]
    set anchor [dict get {x middle y end} $axis]
    set labels [attributes [elements $svg text "*text-anchor=\"$anchor\""] text]
    join [lmap position $grid label [lrange $labels 0 [llength $grid]-1] {list $label $position}]
}

# Where values belong on an axis, going by its first and last ticks.
proc positions_of {svg axis values} {
    set ticks [ticks_of $svg $axis]
    lassign $ticks first_value first_position
    lassign [lrange $ticks end-1 end] last_value last_position
    set slope [expr {double($last_position - $first_position) / ($last_value - $first_value)}]
    lmap value $values {expr {$first_position + ($value - $first_value) * $slope}}
}

# The same for a flat list of x and y.
proc points_of {svg values} {
    join [lmap {x y} $values {list [positions_of $svg x $x] [positions_of $svg y $y]}]
}

# Empty if two lists of positions agree, within the rounding of the picture's numbers.
proc misplaced {expected actual {tolerance 0.25}} {
    if {![llength $expected] || [llength $expected] != [llength $actual]} {
        return "[llength $actual] positions, not [llength $expected]"
    }
    foreach want $expected got $actual {
        if {abs($want - $got) > $tolerance} {return "$got, not $want"}
    }
}

# Columns that are hard to scale: a name, a number of rows, and an expression in i.
set awkward_columns {
    no-values 1 NULL
    one-value 1 7
    equal-values 9 0.1
    zeros 9 0
    a-huge-value 9 (i=5)*1e300+i
    subnormal-values 9 i*1e-320
    only-infinities 9 (2*(i%2)-1)*9e999
    some-infinities 9 {CASE i WHEN 3 THEN 9e999 WHEN 4 THEN -9e999 ELSE i END}
    the-widest-span 9 (i-5)*4.49e307
    the-narrowest-span 9 1e15+i/8.0
}
