# Writes a vs table in format 1, as docs/format.md describes it.

proc varint {number} {
  for {set bytes ""} {$number >= 128} {set number [expr {$number >> 7}]} {
    append bytes [binary format c [expr {$number & 127 | 128}]]
  }
  return $bytes[binary format c $number]
}

proc zigzag {integer} {varint [expr {$integer < 0 ? -2 * $integer - 1 : 2 * $integer}]}

# Makes the table t from a query that gives a rowid, a label and the declared columns, in the order
# of the rowids, and `bundled` rows to a bundle. Its text is ASCII.
proc make_format1 {connection declaration query {bundled 7}} {
  set statement [quote "CREATE VIRTUAL TABLE t USING vs($declaration)"]
  $connection eval "
    CREATE TABLE t_examples(id INTEGER PRIMARY KEY, bundle);
    CREATE TABLE t_state(id INTEGER PRIMARY KEY, format, stamp, appends, model);
    INSERT INTO t_state VALUES (1, 1, 0, 0, NULL);
    CREATE TEMP TABLE given AS $query"
  set names [lassign [$connection eval {SELECT name FROM pragma_table_info('given')}] key]
  set typed [join [lmap name $names {string cat "typeof(\"$name\"), \"$name\""}] ,]
  set rowids [$connection eval "SELECT \"$key\" FROM given"]
  set bundle ""
  foreach rowid $rowids {
    set values ""
    foreach {type value} [$connection eval "SELECT $typed FROM given WHERE _rowid_ = [incr place]"] {
      append values [switch $type {
        null {varint 0}
        integer {string cat [varint 1] [zigzag $value]}
        real {string cat [varint 2] [binary format q $value]}
        default {string cat [varint [expr {3 + ($type eq "blob") + 2 * [string length $value]}]] $value}
      }]
    }
    append bundle [zigzag $rowid] [varint [string length $values]] $values
    if {$place % $bundled && $place < [llength $rowids]} continue
    $connection eval {INSERT INTO t_examples VALUES ($rowid, @bundle)}
    set bundle ""
  }
  $connection eval "
    DROP TABLE given; PRAGMA writable_schema = ON;
    INSERT INTO sqlite_schema VALUES ('table', 't', 't', 0, $statement); PRAGMA writable_schema = RESET"
}
