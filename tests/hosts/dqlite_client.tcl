# A client for version 1 of dqlite's wire protocol. dqlite's own shell would not do, since it puts
# each statement in a transaction. A message is a header and a body, in words of eight bytes.

namespace eval dqlite {
    variable requests {leader 0 open 3 exec 8 query 9 cluster 16}
    variable failure 0
    variable last_rows [binary format w -1]
    variable more_rows [string repeat \xEE 8]
    variable body {}
    variable offset 0

    proc padded {length} {expr {($length + 7) / 8 * 8}}
    proc word {number} {binary format w $number}

    proc text {string} {
        set bytes [encoding convertto utf-8 $string]
        binary format a[padded [expr {[string length $bytes] + 1}]] $bytes
    }

    proc take_bytes {length} {
        variable body
        variable offset
        set bytes [string range $body $offset [expr {$offset + $length - 1}]]
        incr offset [padded $length]
        return $bytes
    }

    proc take_word {{format w}} {
        binary scan [take_bytes 8] $format number
        return $number
    }

    proc take_text {} {
        variable body
        variable offset
        set length [expr {[string first \0 $body $offset] - $offset + 1}]
        encoding convertfrom utf-8 [string range [take_bytes $length] 0 end-1]
    }

    # By SQLite's codes for the types.
    proc take_value {type} {
        switch $type {
            1 take_word
            2 {take_word q}
            3 take_text
            4 {take_bytes [take_word]}
            5 {take_word; return NULL}
            default {error "unknown type $type"}
        }
    }

    proc receive {node} {
        variable failure
        if {[binary scan [read $node 8] iucu words type] != 2} {error "the node hung up"}
        variable body [read $node [expr {8 * $words}]]
        variable offset 0
        if {$type != $failure} return
        take_word
        error [take_text]
    }

    proc request {node name body} {
        variable requests
        set words [expr {[string length $body] / 8}]
        puts -nonewline $node [binary format icx3 $words [dict get $requests $name]]$body
        flush $node
        receive $node
    }

    proc connect {address} {
        set node [socket {*}[split $address :]]
        fconfigure $node -translation binary
        puts -nonewline $node [word 1]
        return $node
    }

    # The address of the leader, as far as this node knows.
    proc leader {node} {
        request $node leader [word 0]
        take_word
        take_text
    }

    proc count_voters {node} {
        request $node cluster [word 1]
        set voters 0
        for {set left [take_word]} {$left > 0} {incr left -1} {
            take_word
            take_text
            incr voters [expr {[take_word] == 0}]
        }
        return $voters
    }

    # A connection has one database, whose number is 0.
    proc open_database {node name} {request $node open [text $name][word 0][text {}]}

    proc execute {node sql} {request $node exec [word 0][text $sql]}

    # The values of all rows, in one list. Each row starts with half a byte for each value's type.
    proc query {node sql} {
        variable last_rows
        variable more_rows
        request $node query [word 0][text $sql]
        set values {}
        while true {
            set columns [take_word]
            for {set i 0} {$i < $columns} {incr i} take_text
            while {[set types [take_bytes 8]] ni [list $last_rows $more_rows]} {
                if {$columns > 16} {error "this client reads at most 16 columns"}
                binary scan $types h$columns digits
                foreach type [split $digits {}] {lappend values [take_value $type]}
            }
            if {$types eq $last_rows} {return $values}
            receive $node
        }
    }
}
