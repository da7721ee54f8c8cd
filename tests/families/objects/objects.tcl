# What the tests of the objects family share: instances as Tcl lists, in and out of SQL.

source [file join $root tests families/objects/objects-oracle.tcl]

# A list of objects as a vs_objects value.
proc bag {instance} {
  set names [lmap i [upto [llength [lindex $instance 0]]] {string cat column [incr i]}]
  set rows [lmap object $instance {string cat ( [join [lmap value $object {quote $value}] ,] )}]
  return "(SELECT vs_objects([join $names ,]) FROM (VALUES [join $rows ,]))"
}

# Learns from labels and instances, which alternate. The space is SQL.
proc learn_bags {space examples} {
  set rows [lmap {label instance} $examples {string cat ($label, [bag $instance] )}]
  return "(SELECT vs_learn($space, column1, column2) FROM (VALUES [join $rows ,]))"
}

# Patterns as hypotheses in the oracle's form and order.
proc hypotheses {patterns} {
  lsort [lmap pattern $patterns {
    lsort [lmap {- inside} [regexp -all -inline {<([^>]*)>} $pattern] {
      list {*}[string map {, {}} $inside]
    }]
  }]
}

proc side {model side} {
  hypotheses [sql {SELECT pattern FROM vs_boundary(@model) WHERE side = $side}]
}
