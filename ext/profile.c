/* vs_profile. */
#include "analysis/profile.h"
#include "register.h"
#include "render/sql/sql.h"
#include "render/text/notes.h"
#include "source/explore.h"
#include "table_function.h"

typedef struct {
  vs_problem problem;
  vs_profiler *profiler;
  vs_column_profile profile;
} profile_scan;

static void profile_scan_open(vs_cursor *cursor) {
  sqlite3_value **arguments = cursor->arguments;
  vs_exploration exploration = {arguments[0],
                                arguments[1],
                                arguments[2],
                                arguments[3],
                                VS_TARGET_NONE | VS_TARGET_BINARY | VS_TARGET_CLASSES |
                                    VS_TARGET_NUMBER,
                                .allows_no_columns = true,
                                .keeps_all = true,
                                .sampling = VS_SAMPLE_EVENLY};
  profile_scan *scan = cursor->state = VS_NEW(&cursor->pool, profile_scan, 1);
  if (scan && vs_source_explore(cursor->connection, &cursor->pool, &exploration, &scan->problem))
    scan->profiler = vs_profiler_new(&cursor->pool, &scan->problem);
}

static bool profile_scan_next(vs_cursor *cursor) {
  profile_scan *scan = cursor->state;
  size_t place = (size_t)cursor->position - 1;
  return place < vs_profile_count(&scan->problem) &&
         vs_profile_column(scan->profiler, place, &cursor->row_pool, &scan->profile);
}

static void profile_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { NAME, KIND, DISTINCT, MISSING, USED, NOTE, STRENGTH, BEST };
  const vs_column_profile *profile = &((profile_scan *)cursor->state)->profile;
  vs_buffer text = vs_buffer_in(&cursor->row_pool);
  vs_sql_writer writer = {
      .buffer = &text, .schema = &profile->schema, .is_keyword = sqlite3_keyword_check};
  switch (column) {
  case NAME: sqlite3_result_text(result, profile->column.name, -1, SQLITE_TRANSIENT); break;
  case KIND: vs_put_kind(&text, &profile->column, VS_AS_TYPED); break;
  case DISTINCT: sqlite3_result_int64(result, (int64_t)profile->distinct); break;
  case MISSING: sqlite3_result_int64(result, (int64_t)profile->missing); break;
  case USED: sqlite3_result_int(result, profile->used); break;
  case NOTE: vs_say_note(&text, &profile->note); break;
  case STRENGTH: sqlite3_result_double(result, profile->strength); break; /* NaN becomes NULL */
  default:
    if (profile->has_best) vs_sql_predicate(&writer, &profile->best);
  }
  if (text.size) vs_result_text(result, &text);
}

int vs_register_profile(vs_connection *connection) {
  static const vs_table_function function = {
      "vs_profile",
      "name, kind, distinct_values, missing, used, note, strength, best",
      {"source", "label", "positive", "declaration"},
      1,
      .takes_source = true,
      .open = profile_scan_open,
      .next = profile_scan_next,
      .column = profile_scan_column};
  return vs_register_table_functions(connection, &function, 1);
}
