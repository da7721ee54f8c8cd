# What the tests of the scene family share. A scene is a list of links, and a link is a list of
# subject, relation and object, where an empty item is NULL.

proc scene {links} {
  set rows [lmap link $links {
    string cat ( [join [lmap item $link {expr {$item eq "" ? "NULL" : [quote $item]}}] ,] )
  }]
  return "(SELECT vs_scene(column1, column2, column3) FROM (VALUES [join $rows ,]))"
}

# Learns from labels and scenes, which alternate. The space is SQL.
proc learn_scenes {space examples} {
  set rows [lmap {label links} $examples {string cat ($label, [scene $links] )}]
  return "(SELECT vs_learn($space, column1, column2) FROM (VALUES [join $rows ,]))"
}

proc fact {model key} {one {SELECT vs_info(@model) ->> $key}}

proc verdict {model links} {one "SELECT vs_covers(@model, [scene $links])"}

proc reason {model links} {one "SELECT vs_explain(@model, [scene $links])"}

proc parts_of {links} {
  lsort -unique [concat {*}[lmap link $links {
    lassign $link subject relation object
    expr {$relation eq "isa" || $object eq "" ? [list $subject] : [list $subject $object]}
  }]]
}

# The links with their parts renamed by a dict.
proc renamed {links names} {
  lmap link $links {
    lassign $link subject relation object
    if {$relation ne "isa" && $object ne ""} {set object [dict get $names $object]}
    list [dict get $names $subject] $relation $object
  }
}

# The same scene under other names and in another order, with one link twice.
proc disguised {links} {
  set parts [parts_of $links]
  foreach part $parts name [shuffle [upto [llength $parts]]] {dict set names $part $name}
  shuffle [renamed [list {*}$links [pick $links]] $names]
}
