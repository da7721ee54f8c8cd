# A simulated user, who has a concept in mind and labels the rows that vs_ask picks. It needs
# random.tcl, and a connection `db`.

set concepts {
  "a conjunction" {size = 'small' AND price BETWEEN 100 AND 160 AND year > 1980}
  "two values of a column" {genre IN ('g1', 'g4') AND price >= 120}
  "two cases" {genre = 'g1' AND price >= 120 OR size = 'large' AND shop = 's0'}
}

# Makes a pool of random rows, labels four positives, and answers up to `questions` more. Returns
# the F1 of the last model on the pool, and the longest that a fit and a question took, in ms.
proc simulate_user {concept rows questions mode} {
  db eval {DROP TABLE IF EXISTS items; CREATE TABLE items(genre, size, shop, used, price, year, liked)}
  db transaction {
    foreach _ [upto $rows] {
      lassign [list g[between 0 7] [pick {tiny small medium large}] s[between 0 2] [pick {yes no}] \
        [between 60 200] [between 1960 2025]] genre size shop used price year
      db eval {INSERT INTO items VALUES ($genre, $size, $shop, $used, $price, $year, NULL)}
    }
  }
  db eval "UPDATE items SET liked = 1 WHERE rowid IN (SELECT rowid FROM items WHERE $concept LIMIT 4)"
  set fit {vs_fit('SELECT * FROM items WHERE liked NOT NULL', 'liked')}
  set longest 0
  foreach _ [upto $questions] {
    set started [clock microseconds]
    set id [db onecolumn "SELECT id FROM vs_ask($fit, 'SELECT rowid AS id, * FROM items WHERE liked IS NULL',
                                                'id', $mode) LIMIT 1"]
    set longest [expr {max($longest, ([clock microseconds] - $started) / 1000.0)}]
    if {$id eq ""} break
    db eval "UPDATE items SET liked = ($concept) WHERE rowid = \$id"
  }
  list [db onecolumn "SELECT 2.0 * sum(predict AND ($concept)) / sum(predict + ($concept))
                      FROM vs_classify($fit, 'items') JOIN items ON items.rowid = id"] $longest
}

proc median {numbers} {lindex [lsort -real $numbers] [expr {[llength $numbers] / 2}]}
