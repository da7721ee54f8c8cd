# A random shop, for the tests of related tables.

set shop_schema {
  CREATE TABLE @.regions(region_id INTEGER PRIMARY KEY, climate TEXT, people INTEGER);
  CREATE TABLE @.products(product_id INTEGER PRIMARY KEY, aisle TEXT, price REAL);
  CREATE TABLE @.customers(customer_id INTEGER PRIMARY KEY, region_id INTEGER REFERENCES regions,
                           age INTEGER, plan TEXT, asked TEXT, label INTEGER);
  CREATE TABLE @.orders(order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
                        placed TEXT, status TEXT, amount REAL);
  CREATE TABLE @.lines(order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products,
                       quantity INTEGER);
}

# Makes the tables in a schema. `style` is declared; undeclared; or imported, in which all is text
# and NULL is blank.
proc shop {seed style {schema main} {customers 400}} {
  seed $seed
  set create [string map [list @ $schema] $::shop_schema]
  if {$style ne "declared"} {regsub -all { PRIMARY KEY| REFERENCES \w+} $create {} create}
  if {$style eq "imported"} {regsub -all {INTEGER|REAL} $create TEXT create}
  set null [expr {$style eq "imported" ? "''" : "NULL"}]
  foreach table {regions products customers orders lines} {sql "DROP TABLE IF EXISTS $schema.$table"}
  sql "$create; BEGIN"
  foreach id [upto 30] {
    lassign [list [pick {wet dry mild}] [between 1 90] [pick {toys food books tools}] \
      [expr {[between 100 5000] / 100.0}]] climate people aisle price
    sql "INSERT INTO $schema.regions VALUES (\$id, \$climate, \$people * 1000);
         INSERT INTO $schema.products VALUES (\$id, \$aisle, \$price)"
  }
  set order 0
  foreach id [upto $customers] {
    lassign [list [between 0 30] [between 18 80] [pick {free paid}] [between 200 300]] \
      region age plan day
    sql "INSERT INTO $schema.customers VALUES (\$id, iif(\$region = 30, $null, \$region), \$age,
                                               \$plan, date(2460310.5 + \$day), 0)"
    foreach _ [upto [between 0 7]] {
      lassign [list [incr order] [between 0 365] [pick {sent sent Returned lost}] \
        [expr {[between 1 200] + [between 0 1] * 0.1}] [between 0 40]] - day status amount gap
      sql "INSERT INTO $schema.orders VALUES (\$order, iif(\$gap = 0, $null, \$id),
             date(2460310.5 + \$day), \$status, iif(\$gap = 1, $null, \$amount))"
      foreach _ [upto [between 1 2]] {
        lassign [list [between 0 29] [between 1 3]] product quantity
        sql "INSERT INTO $schema.lines VALUES (\$order, \$product, \$quantity)"
      }
    }
  }
  sql "CREATE INDEX $schema.by_customer ON orders(customer_id);
       CREATE INDEX $schema.by_order ON lines(order_id); COMMIT"
}

# Sets the labels by a condition on `c`, in which @ is the schema.
proc plant {condition {schema main}} {
  sql "UPDATE $schema.customers AS c SET label = ([string map [list @ $schema] $condition]) IS 1"
}

proc rules {model} {sql {SELECT description FROM vs_rules(@model)}}

proc mistakes {model source} {
  one {SELECT false_positives + false_negatives FROM vs_evaluate(@model, $source)}
}

# Checks that each form of exported SQL gives every row of a table what vs_classify does.
proc check_exports {model table} {
  foreach {form test column} {rule {(%) IS 1} predict covers % covers row {vs_predict(@model, %)} predict} {
    set test [string map [list % [one {SELECT vs_sql(@model, $form)}]] $test]
    same [sql "SELECT $test FROM $table ORDER BY rowid"] \
      [sql "SELECT $column FROM vs_classify(@model, \$table) ORDER BY id"] $test
  }
}
