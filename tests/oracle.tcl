# A brute-force oracle for conjunctions over rows, and seeded random problems for it.
#
# Each column has a small universe of values, and a condition is the set of those that it accepts.
# The oracle tries every combination of conditions on the examples. It shares no method with the
# extension: it knows no joins, misses or chains.
#
#   set problem [random_problem]     ;# after `seed`
#   load_problem $problem            ;# tables examples(label, w, a, ...) and instances(a, ...)
#   set answer [solve $problem]
#
# A problem is a dict: `declaration`, `names` ("a, b"), `columns`, `rows` (label, weight and the
# index of each value in its universe) and `storage` (typed, text or mixed). The empty string is
# the missing value, and is last in every universe.

namespace eval oracle {
  # name -> declared kind, shape of its conditions, values that examples may have, further values
  variable kinds {
    words     {{} point {oak ash elm} {yew}}
    mixed     {{} point {oak 7 007 2.5} {8}}
    category  {category point {1 2 NA} {3}}
    listed    {{category(oak, ash, 3)} point {oak ash 3} {}}
    lone      {{category(oak)} point {oak} {}}
    nocase    {nocase point {oak ash 4} {yew}}
    numbers   {{} interval {-1 0 2.5} {-2 -0.5 1 3}}
    range     {range interval {9 10 11} {8 9.5 10.5 12}}
    stepped   {{range(0, 4, 1)} interval {0 1 2 3 4} {}}
    tenths    {{range(0.1, 0.4, 0.1)} interval {0.1 0.2 0.3 0.4} {}}
    ordered   {{ordered(small, medium, 3, large)} interval {small medium 3 large} {}}
    date      {date interval {2023-12-30 2024-02-29} {2023-01-01 2024-01-15 2025-01-01}}
    set       {set subset {oak ash 5} {yew}}
    listedset {{set(oak, ash, elm)} subset {oak ash elm} {}}
    tree      {{tree(red(hearts, diamonds), black(clubs(club)), joker)} node
               {red hearts diamonds black clubs club joker} {}}
  }
  variable below {red {hearts diamonds} black {clubs club} clubs {club}}
}

proc oracle::universe {kind} {
  lassign [dict get $oracle::kinds $kind] - shape taught further
  set values [concat $taught $further]
  if {$shape eq "interval" && $kind ne "ordered"} {
    set values [lsort [expr {$kind eq "date" ? "-ascii" : "-real"}] $values]
  }
  lappend values ""
}

# All non-empty conditions of a shape, as lists of indexes into the universe.
proc oracle::conditions {shape values} {
  set all [upto [llength $values]]
  set missing [lindex $all end]
  set found {}
  switch $shape {
    point {set found [list {*}$all $all]}
    node {
      foreach value [lrange $values 0 end-1] {
        set under [expr {[dict exists $oracle::below $value] ? [dict get $oracle::below $value] : ""}]
        lappend found [lmap node [list $value {*}$under] {lsearch -exact $values $node}]
      }
      lappend found $missing $all
    }
    subset {
      for {set bits 1} {$bits < 1 << [llength $all]} {incr bits} {
        lappend found [lmap i $all {if {$bits >> $i & 1} {set i} continue}]
      }
    }
    interval {
      for {set low 0} {$low < $missing} {incr low} {
        for {set high $low} {$high < $missing} {incr high} {
          lappend found [lrange $all $low $high] [concat [lrange $all $low $high] $missing]
        }
      }
      lappend found $missing
    }
  }
  return $found
}

# Describes a column, given the values that the examples have in it.
proc oracle::column {kind seen} {
  lassign [dict get $oracle::kinds $kind] declared shape - further
  set values [universe $kind]
  set present [lsearch -all -inline -not -exact $seen ""]
  if {$kind eq "set"} {set values [list {*}[lsort -unique $present] {*}$further ""]}
  if {$declared eq ""} {
    # An undeclared column is a range only if it has had numbers, and nothing else.
    set numeric [expr {[llength $present] && ![regexp {[a-z]|007} $present]}]
    set shape [expr {$numeric ? "interval" : "point"}]
    if {$numeric && $kind eq "mixed"} {set values {2 2.5 3 7 8 {}}}
  }
  dict create kind $kind declared $declared shape $shape values $values \
    saw_missing [expr {"" in $seen}] has_domain [string match *(* $declared] \
    finite [expr {$shape ne "interval" || [string match *(* $declared]}]
}

# Options: -kinds to choose from, -rows at most, -weights to choose from, -noise as the share of
# labels that are flipped, and -hypotheses as a rough cap on the size of the language.
proc random_problem {args} {
  set options [dict merge [list -kinds [dict keys $oracle::kinds] -rows 8 -weights 1 -noise 0.05 \
    -hypotheses 4000] $args]
  set kinds {}
  set target {}
  set language 1
  foreach _ [upto [between 1 4]] {
    set kind [pick [dict get $options -kinds]]
    set conditions [oracle::conditions [lindex [dict get $oracle::kinds $kind] 1] \
      [oracle::universe $kind]]
    set cost [expr {$kind eq "mixed" ? 31 : [llength $conditions]}]
    if {[llength $kinds] && $language * $cost > [dict get $options -hypotheses]} continue
    set language [expr {$language * $cost}]
    lappend kinds $kind
    set accepted [lmap i [pick $conditions] {lindex [oracle::universe $kind] $i}]
    lappend target [expr {[chance 0.4] ? [oracle::universe $kind] : $accepted}]
  }

  set gaps [pick {0 0 0.15 0.5}]
  set examples {}
  foreach _ [upto [between 1 [dict get $options -rows]]] {
    set aim [chance 0.4]
    set label 1
    set values [lmap kind $kinds accepted $target {
      foreach _ [upto [expr {$aim ? 6 : 1}]] {
        set value [expr {[chance $gaps] ? "" : "=[pick [lindex [dict get $oracle::kinds $kind] 2]]"}]
        if {[set value [string range $value 1 end]] in $accepted} break
      }
      if {$value ni $accepted} {set label 0}
      set value
    }]
    if {[chance [dict get $options -noise]]} {set label [expr {!$label}]}
    lappend examples [list $label [pick [dict get $options -weights]] {*}$values]
  }
  if {[chance 0.3]} {set examples [lsort -index 0 $examples]}
  oracle::problem $kinds $examples [pick {typed typed text mixed}]
}

proc oracle::problem {kinds examples storage} {
  set names [lrange {a b c d} 0 [llength $kinds]-1]
  set columns [lmap kind $kinds i [upto [llength $kinds]] {
    column $kind [lmap example $examples {lindex $example $i+2}]
  }]
  set rows [lmap example $examples {
    concat [lrange $example 0 1] [lmap column $columns value [lrange $example 2 end] {
      lsearch -exact [dict get $column values] $value
    }]
  }]
  dict create columns $columns rows $rows storage $storage names [join $names ", "] \
    declaration [join [lmap name $names column $columns {
      string trim "$name [dict get $column declared]"
    }] ", "]
}

# One of the ways to store a value, as an SQL literal.
proc oracle::spell {column value storage} {
  set number [regexp {^-?(0|[1-9]\d*)(\.\d+)?$} $value]
  if {$storage eq "typed" || ($storage eq "mixed" && [chance 0.5])} {
    if {$number} {return $value}
    return [expr {$value eq "" ? "NULL" : "'$value'"}]
  }
  set spellings [list $value]
  set declared [dict get $column declared]
  if {$value eq ""} {
    lappend spellings "  "
    if {[regexp {^(range|date|$)} $declared]} {lappend spellings NA n/a ? " null "}
  } elseif {$number} {
    lappend spellings " $value " ${value}e0 [expr {[string match *.* $value] ? "${value}0" : "$value.0"}]
  } elseif {$declared eq "nocase"} {
    lappend spellings [string toupper $value] " [string totitle $value] "
  } elseif {$declared eq "date"} {
    lappend spellings "$value 00:00:00" ${value}T01:00+01:00
  }
  return '[pick $spellings]'
}

# Every combination of indexes below the given counts, the last one changing fastest.
proc oracle::combinations {counts} {
  set found {{}}
  foreach count $counts {
    set found [concat {*}[lmap start $found {lmap i [upto $count] {list {*}$start $i}}]]
  }
  return $found
}

proc oracle::instances {problem} {
  combinations [lmap column [dict get $problem columns] {llength [dict get $column values]}]
}

# Whether an instance has no missing value in a column whose examples had none.
proc oracle::is_known {columns instance} {
  foreach column $columns i $instance {
    if {[lindex [dict get $column values] $i] eq "" && ![dict get $column saw_missing]} {return 0}
  }
  return 1
}

# Creates `examples` and `instances`. The latter has every row of the universe, with `known` as
# is_known says.
proc load_problem {problem} {
  dict with problem {}
  db eval "DROP TABLE IF EXISTS examples; DROP TABLE IF EXISTS instances;
    CREATE TABLE examples(label, w, $names); CREATE TABLE instances(known, $names)"
  set untidy [lrepeat [llength $columns] 0]
  db eval "INSERT INTO examples VALUES [join [lmap row $rows {
    set at -1
    set literals [lmap column $columns i [lrange $row 2 end] {
      set value [lindex [dict get $column values] $i]
      set literal [oracle::spell $column $value $storage]
      set plain [expr {[dict get $column kind] eq "date" ? "'$value'" : $value}]
      if {$literal ni [list NULL $plain]} {lset untidy [incr at] 1} else {incr at}
      set literal
    }]
    string cat ( [join [concat [lrange $row 0 1] $literals] ,] )
  }] ,]"
  # A column of instances is untidy only if that of the examples was.
  db eval "INSERT INTO instances VALUES [join [lmap instance [oracle::instances $problem] {
    string cat ( [oracle::is_known $columns $instance] , [join [lmap column $columns i $instance \
        loose $untidy {
      oracle::spell $column [lindex [dict get $column values] $i] [expr {$loose ? $storage : "typed"}]
    }] ,] )
  }] ,]"
}

# A bit for each of `rows`, set where its value in column `at` is one of `accepted`.
proc oracle::mask {rows at accepted} {
  set bits [lmap row [lreverse $rows] {expr {[lindex $row $at] in $accepted}}]
  expr {"0b0[join $bits {}]" + 0}
}

# The hypotheses within the allowance, as {instances covered, known, mistakes}. One is known
# unless it singles out a missing value that no example had.
proc oracle::hypotheses {problem allowance} {
  dict with problem {}
  set instances [instances $problem]
  set partial [list [list -1 -1 1]]
  set at 0
  foreach column $columns {
    dict with column {}
    set missing [expr {[llength $values] - 1}]
    set choices [lmap accepted [conditions $shape $values] {
      set anything [expr {$shape in {point node} && [llength $accepted] == [llength $values]}]
      list [mask $rows $at+2 $accepted] [mask $instances $at $accepted] \
        [expr {$saw_missing || $anything || $missing ni $accepted}]
    }]
    set longer {}
    foreach start $partial {
      lassign $start examples covered known
      foreach choice $choices {
        lassign $choice e c k
        lappend longer [list [expr {$examples & $e}] [expr {$covered & $c}] [expr {$known && $k}]]
      }
    }
    set partial $longer
    incr at
  }
  lmap hypothesis $partial {
    set examples [lindex $hypothesis 0]
    if {![info exists mistakes($examples)]} {
      set mistakes($examples) [mistakes $rows $examples]
    }
    if {$mistakes($examples) > $allowance + 1e-9} continue
    list {*}[lrange $hypothesis 1 2] $mistakes($examples)
  }
}

proc oracle::mistakes {rows covered} {
  set total 0
  foreach row $rows {
    if {($covered & 1) != [lindex $row 0]} {set total [expr {$total + [lindex $row 1]}]}
    set covered [expr {$covered >> 1}]
  }
  return $total
}

# The sets that have no proper superset (`sign` 1) or subset (-1) among the others.
proc oracle::extremes {sets sign} {
  set kept {}
  foreach set [lsort -command {apply {{a b} {expr {($a > $b) - ($a < $b)}}}} \
      [expr {$sign > 0 ? "-decreasing" : "-increasing"}] $sets] {
    set extreme 1
    foreach other $kept {
      if {($set & $other) == ($sign > 0 ? $set : $other)} {set extreme 0; break}
    }
    if {$extreme} {lappend kept $set}
  }
  return $kept
}

# Solves a problem, allowing mistakes that weigh up to `allowance`. The answer is a dict:
#   verdicts    1, 0 or NULL for each instance; empty if no hypothesis is left
#   fewest      the least weight of mistakes that a hypothesis makes
#   size        the number of known hypotheses; NULL if a column is continuous
#   members, S, G    known hypotheses, sorted, each as 1 or 0 for every *known* instance
#   yes         for each known instance, how many of the members cover it
proc solve {problem {allowance 0}} {
  set hypotheses [oracle::hypotheses $problem $allowance]
  set positives [tcl::mathop::+ {*}[lmap row [dict get $problem rows] {
    expr {[lindex $row 0] ? [lindex $row 1] : 0}
  }]]
  # The empty concept has a say in verdicts, though it is not counted.
  set empty_fits [expr {$positives <= $allowance + 1e-9}]
  set all [expr {$empty_fits ? 0 : -1}]
  set any 0
  set sets {}
  foreach hypothesis $hypotheses {
    lassign $hypothesis covered known
    set all [expr {$all & $covered}]
    set any [expr {$any | $covered}]
    if {$known} {lappend sets $covered}
  }
  set verdicts {}
  set known {}
  set i 0
  foreach instance [oracle::instances $problem] {
    lappend verdicts [expr {$all >> $i & 1 ? 1 : $any >> $i & 1 ? "NULL" : 0}]
    if {[oracle::is_known [dict get $problem columns] $instance]} {lappend known $i}
    incr i
  }
  set strings {}
  foreach set $sets {
    set bits [string reverse [format %0${i}llb $set]]
    dict set strings $set [join [lmap at $known {string index $bits $at}] ""]
  }
  set members [lsort [dict values $strings]]
  set yes [lrepeat [llength $known] 0]
  foreach member $members {set yes [lmap sum $yes bit [split $member ""] {expr {$sum + $bit}}]}
  set finite [expr {0 ni [lmap column [dict get $problem columns] {dict get $column finite}]}]
  dict create verdicts [expr {[llength $hypotheses] || $empty_fits ? $verdicts : ""}] \
    fewest [tcl::mathfunc::min $positives {*}[lmap h $hypotheses {lindex $h 2}]] \
    size [expr {$finite ? [llength $sets] : "NULL"}] members $members yes $yes \
    S [lsort [lmap set [oracle::extremes $sets -1] {dict get $strings $set}]] \
    G [lsort [lmap set [oracle::extremes $sets 1] {dict get $strings $set}]]
}

# SQL conditions in the form of the oracle's hypotheses: sorted, and by what they say of each known
# instance.
proc extensions {conditions} {
  lsort [lmap condition $conditions {
    join [db eval "SELECT ($condition) IS 1 FROM instances WHERE known ORDER BY rowid"] ""
  }]
}
