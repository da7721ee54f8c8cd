/* The stored rows within a range of rowids, in either direction and either format.
**
** In format 1 a scan holds no statement between bundles, and asks for the format before each. So
** it goes on where it was if a write migrates the table meanwhile. */
#include "table.h"

static void scan_open(vs_table *table, vs_table_scan *scan) {
  bool partitioned = scan->partition && table->partition_count;
  if (!partitioned)
    scan->query = scan->backwards ? VS_SHADOW_SCAN_BACKWARDS : VS_SHADOW_SCAN;
  else if (scan->loosely)
    scan->query = scan->backwards ? VS_SHADOW_SEARCH_BACKWARDS : VS_SHADOW_SEARCH;
  else
    scan->query = VS_SHADOW_SCAN_PARTITION;
  scan->statement = vs_shadow_take_in(table, scan->query, scan->partition);
  if (!scan->statement) return;
  sqlite3_bind_int64(scan->statement, 1, scan->low);
  sqlite3_bind_int64(scan->statement, 2, scan->high);
}

static bool scan_next_in_bundle(const vs_table *table, vs_table_scan *scan) {
  size_t stride = table->width + 1;
  scan->bundle_left--;
  scan->current = scan->bundle + (scan->backwards ? scan->bundle_left * stride : 0);
  if (!scan->backwards) scan->bundle += stride;
  scan->rowid = scan->current++->integer;
  return true;
}

bool vs_table_scan_next(vs_table *table, vs_table_scan *scan) {
  while (VS_RARELY(!scan->statement)) {
    if (!vs_ok(&table->connection->context)) return false;
    if (scan->bundle_left) return scan_next_in_bundle(table, scan);
    if (scan->ended) return false;
    if (vs_shadow_format(table) == 1)
      vs_format1_load_bundle(table, scan);
    else
      scan_open(table, scan);
  }
  if (!vs_shadow_step(table, scan->statement)) {
    vs_table_scan_end(table, scan);
    return false;
  }
  scan->rowid = sqlite3_column_int64(scan->statement, 0);
  return true;
}

bool vs_table_scan_row(vs_table *table, const vs_table_scan *scan, vs_field *fields) {
  vs_context *context = &table->connection->context;
  for (size_t c = 0; c < table->width; c++)
    fields[c] = scan->statement
                    ? vs_field_from_sql(context, sqlite3_column_value(scan->statement, (int)c + 1))
                    : scan->current[c];
  return vs_ok(context);
}

void vs_table_scan_end(vs_table *table, vs_table_scan *scan) {
  vs_shadow_give_back(table, scan->query, scan->statement);
  vs_pool_clear(&scan->bundle_pool);
  scan->statement = NULL;
  scan->bundle_left = 0;
  scan->ended = true;
}

bool vs_table_scan_first(vs_table *table, vs_table_scan scan, int64_t *rowid) {
  bool found = vs_table_scan_next(table, &scan);
  if (found) *rowid = scan.rowid;
  vs_table_scan_end(table, &scan);
  return found;
}
