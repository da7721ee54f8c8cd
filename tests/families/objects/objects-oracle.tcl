# A brute-force oracle for concepts over several objects. It writes out the whole language and
# tries every way to give descriptions objects of their own.
#
# A column is a dict from each value to its parent, with ? at the top. An object or a description
# is a list with an entry for each column, and an instance or a hypothesis is a list of those.

namespace eval objects {
  proc term_covers {column term value} {
    while {$value ne $term && $value ne "?"} {set value [dict get $column $value]}
    expr {$value eq $term}
  }

  proc describes {columns description object} {
    foreach column $columns term $description value $object {
      if {![term_covers $column $term $value]} {return 0}
    }
    return 1
  }

  # Also says whether one hypothesis is at least as general as another.
  proc covers {columns hypothesis instance} {
    if {![llength $hypothesis]} {return 1}
    set rest [lassign $hypothesis description]
    for {set i 0} {$i < [llength $instance]} {incr i} {
      if {[describes $columns $description [lindex $instance $i]] &&
          [covers $columns $rest [lreplace $instance $i $i]]} {return 1}
    }
    return 0
  }

  proc product {choices} {
    set tuples {{}}
    foreach choice $choices {
      set tuples [concat {*}[lmap tuple $tuples {lmap item $choice {list {*}$tuple $item}}]]
    }
    return $tuples
  }

  proc multisets {items size} {
    if {!$size} {return {{}}}
    set all {}
    for {set i 0} {$i < [llength $items]} {incr i} {
      foreach rest [multisets [lrange $items $i end] [expr {$size - 1}]] {
        lappend all [list [lindex $items $i] {*}$rest]
      }
    }
    return $all
  }

  proc language {columns size} {
    multisets [lsort [product [lmap column $columns {list ? {*}[dict keys $column]}]]] $size
  }

  proc leaves {column} {
    lmap value [dict keys $column] {if {$value in [dict values $column]} continue; set value}
  }

  proc covering {columns hypotheses instance {wanted 1}} {
    lmap h $hypotheses {if {[covers $columns $h $instance] != $wanted} continue; set h}
  }

  # `examples` alternates labels and instances.
  proc space {columns size examples} {
    set space [language $columns $size]
    foreach {label instance} $examples {set space [covering $columns $space $instance $label]}
    return $space
  }

  proc boundary {columns space side} {
    lsort [lmap h $space {
      set extreme 1
      foreach other $space {
        set pair [expr {$side eq "S" ? [list $h $other] : [list $other $h]}]
        if {$other ne $h && [covers $columns {*}$pair]} {set extreme 0; break}
      }
      if {!$extreme} continue
      set h
    }]
  }
}
