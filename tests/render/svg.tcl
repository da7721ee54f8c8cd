# Reads back the pictures that vs_svg draws, for svg.test.

# The elements called `tag`, each as a dictionary of its attributes and, under `text`, its content.
proc elements {svg tag} {
  lmap {- attributes content} [regexp -all -inline "<$tag (\[^>\]*)>(\[^<\]*)" $svg] {
    set element [dict create text [string map {&lt; < &gt; > &amp; & &#xfffd; \ufffd &#x2026; \u2026} $content]]
    foreach {- name value} [regexp -all -inline {([-\w]+)='([^']*)'} $attributes] {
      dict set element $name $value
    }
    set element
  }
}

proc texts {svg} {lmap element [elements $svg text] {dict get $element text}}

# All the text, with wrapped lines joined again.
proc prose {svg} {join [texts $svg]}

# The rectangles but the background, each as {left top right bottom} and its attributes.
proc rectangles {svg} {
  concat {*}[lmap rectangle [lrange [elements $svg rect] 1 end] {
    dict with rectangle {list [list $x $y [expr {$x + $width}] [expr {$y + $height}]] $rectangle}
  }]
}

proc inside {box x y} {
  lassign $box left top right bottom
  expr {$left <= $x && $x <= $right && $top <= $y && $y <= $bottom}
}

# Where a text element stands, in a monospaced font of 12 pixels whose letters are 0.6 of that wide.
proc text_box {element} {
  dict with element {}
  set length [expr {[string length $text] * 7.2}]
  if {[info exists transform]} {
    return [list [expr {$x - 6}] [expr {$y - 4}] [expr {$x + 6}] [expr {$y - 4 + $length}]]
  }
  if {[info exists text-anchor]} {set x [expr {$x - $length / (${text-anchor} eq "end" ? 1 : 2)}]}
  list $x [expr {$y - 10}] [expr {$x + $length}] [expr {$y + 2}]
}

# Fails unless the picture is well-formed XML whose labels are all on the page and clear of each
# other. Returns the picture.
proc legible {svg} {
  exec env -u LD_PRELOAD xmllint --noout - << $svg
  set page [lindex [elements $svg svg] 0]
  dict with page {}
  set boxes {}
  foreach element [elements $svg text] {
    lassign [set box [text_box $element]] left top right bottom
    if {$left < 0 || $top < 0 || $right > $width || $bottom > $height} {error "off the page: $element"}
    foreach {other name} $boxes {
      lassign $other l t r b
      if {$left < $r && $l < $right && $top < $b && $t < $bottom} {error "$element overlaps $name"}
    }
    lappend boxes $box [dict get $element text]
  }
  return $svg
}

# The picture that an SQL expression, perhaps with a FROM clause, gives.
proc picture {expression} {legible [uplevel 1 [list one "SELECT $expression"]]}

# The texts in the box that holds a point: a hypothesis, after its S or G if it has one.
proc node_at {svg x y} {
  foreach {box -} [rectangles $svg] {
    if {![inside $box $x $y]} continue
    set lines [lmap element [elements $svg text] {
      if {![inside $box [dict get $element x] [dict get $element y]]} continue
      dict get $element text
    }]
    return [split [string map {",\n" ", "} [join $lines \n]] \n]
  }
}

# The lines of a lattice, each as the patterns at its upper and lower ends, sorted.
proc lattice_lines {svg} {
  lsort [lmap line [elements $svg line] {
    dict with line {}
    list [lindex [node_at $svg $x1 $y1] end] [lindex [node_at $svg $x2 $y2] end]
  }]
}

# The patterns in boxes that are marked with a side, sorted.
proc lattice_side {svg side} {
  lsort [lmap {box -} [rectangles $svg] {
    lassign [node_at $svg {*}[lrange $box 0 1]] badge pattern
    if {$badge ni [list $side S=G]} continue
    set pattern
  }]
}

# The centres of a plot's marks of one label, as x and y in turn, without the one in the legend.
proc marks {svg label} {
  set centres {}
  if {$label} {
    foreach {- y x} [regexp -all -inline {<path d='M\d+ (\d+)h\d+M(\d+) } $svg] {lappend centres $x $y}
  } else {
    foreach {- x y} [regexp -all -inline {<circle cx='(\d+)' cy='(\d+)' r='\d+' fill='none' stroke='#d55e00'} $svg] {
      lappend centres $x $y
    }
  }
  lrange $centres 0 end-2
}

# The outlines of one colour that are not filled, without those in the legend.
proc outlines {svg colour} {
  set frame [lindex [rectangles $svg] 0]
  lmap {box rectangle} [rectangles $svg] {
    if {[dict get $rectangle fill] ne "none" || [dict get $rectangle stroke] ne $colour} continue
    if {[lindex $box 0] > [lindex $frame 2]} continue
    set box
  }
}

# The box of a scene that holds a text.
proc part_box {svg text} {
  set element [lindex [elements $svg text] [lsearch -exact [texts $svg] $text]]
  foreach {box -} [rectangles $svg] {
    if {[inside $box [dict get $element x] [dict get $element y]]} {return $box}
  }
}

# A plot's shaded rectangles of one colour.
proc regions {svg colour} {
  lmap {box rectangle} [rectangles $svg] {
    if {[dict get $rectangle fill] ne $colour} continue
    set box
  }
}
