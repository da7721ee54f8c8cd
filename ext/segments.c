/* vs_segments and vs_changes. */
#include "analysis/segments.h"
#include "analysis/changes.h"
#include "register.h"
#include "render/sql/sql.h"
#include "render/text/wording.h"
#include "source/explore.h"
#include "table_function.h"

/* The columns that both functions start with. */
enum { SEGMENT_RANK, SEGMENT_DESCRIPTION, SEGMENT_SQL, SEGMENT_FIGURES };

typedef struct {
  vs_problem problem;
  vs_study study;
  vs_change_aggregate aggregate;
  const vs_segment *segments;
  const vs_change *changes;
  size_t count;
} segment_scan;

static bool segment_next(vs_cursor *cursor) {
  return (size_t)cursor->position <= ((const segment_scan *)cursor->state)->count;
}

static void segment_put_name(vs_cursor *cursor, sqlite3_context *result, int column, int64_t rank,
                             const vs_predicate *condition) {
  const vs_schema *schema = &((const segment_scan *)cursor->state)->study.schema;
  vs_buffer text = vs_buffer_in(&cursor->row_pool);
  if (column == SEGMENT_RANK) {
    sqlite3_result_int64(result, rank);
    return;
  }
  if (column == SEGMENT_DESCRIPTION)
    vs_say_selection(&text, schema, condition);
  else
    vs_sql_predicate(&(vs_sql_writer){&text, schema, sqlite3_keyword_check}, condition);
  vs_result_text(result, &text);
}

/* A count is an integer unless weights have made it fractional. SQLite takes NaN for NULL. */
static void segment_put_figure(sqlite3_context *result, double figure, bool is_count) {
  if (is_count && fabs(figure) < VS_EXACT_BELOW && figure == floor(figure))
    sqlite3_result_int64(result, (int64_t)figure);
  else
    sqlite3_result_double(result, figure);
}

static void segments_open(vs_cursor *cursor) {
  segment_scan *scan = cursor->state = VS_NEW(&cursor->pool, segment_scan, 1);
  sqlite3_value **arguments = cursor->arguments;
  const vs_exploration exploration = {arguments[0],
                                      arguments[1],
                                      arguments[2],
                                      arguments[3],
                                      VS_TARGET_BINARY | VS_TARGET_NUMBER,
                                      .sampling = VS_SAMPLE_BY_LABEL};
  if (scan && vs_source_explore(cursor->connection, &cursor->pool, &exploration, &scan->problem))
    scan->segments = vs_find_segments(&scan->problem, &scan->study, &scan->count);
}

static void segments_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  const segment_scan *scan = cursor->state;
  const vs_segment *segment = &scan->segments[cursor->position - 1];
  const double figures[] = {
      (double)vs_predicate_conditions(&scan->study.schema, &segment->condition),
      segment->rows,
      segment->share,
      segment->value,
      segment->rest,
      segment->lift,
      segment->low,
      segment->high};
  if (column < SEGMENT_FIGURES)
    segment_put_name(cursor, result, column, cursor->position, &segment->condition);
  else
    segment_put_figure(result, figures[column - SEGMENT_FIGURES], column - SEGMENT_FIGURES < 2);
}

static void changes_open(vs_cursor *cursor) {
  segment_scan *scan = cursor->state = VS_NEW(&cursor->pool, segment_scan, 1);
  sqlite3_value **arguments = cursor->arguments;
  vs_exploration exploration = {arguments[0], .declaration = arguments[3],
                                .allows_no_columns = true, .sampling = VS_SAMPLE_EVENLY,
                                .second_source = arguments[1]};
  const char *measure = vs_read_sql_string(cursor->connection, arguments[2], "the measure");
  if (!scan || !measure ||
      !vs_parse_measure(&cursor->pool, measure, &scan->aggregate, &exploration.measured))
    return;
  exploration.targets = exploration.measured
                            ? VS_TARGET_BINARY | VS_TARGET_NUMBER | VS_TARGET_IN_MEASURE
                            : VS_TARGET_NONE;
  if (vs_source_explore(cursor->connection, &cursor->pool, &exploration, &scan->problem))
    scan->changes = vs_find_changes(&scan->problem, scan->aggregate, &scan->study, &scan->count);
}

static void changes_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  const segment_scan *scan = cursor->state;
  const vs_change *change = &scan->changes[cursor->position - 1];
  const double figures[] = {change->rows[0],
                            change->rows[1],
                            change->value[0],
                            change->value[1],
                            change->value[1] - change->value[0],
                            change->unexpected,
                            change->mix};
  const int counts = scan->aggregate == VS_AGGREGATE_COUNT ? 5 : 2;
  if (column < SEGMENT_FIGURES)
    segment_put_name(cursor, result, column, cursor->position - 1, &change->condition);
  else
    segment_put_figure(result, figures[column - SEGMENT_FIGURES],
                       column - SEGMENT_FIGURES < counts);
}

int vs_register_segments(vs_connection *connection) {
  static const vs_table_function functions[] = {
      {"vs_segments",
       "rank, description, sql, conditions, rows, share, value, rest, lift, low, high",
       {"source", "label", "positive", "declaration"},
       2,
       .takes_source = true,
       .open = segments_open,
       .seek = vs_cursor_rewind,
       .next = segment_next,
       .column = segments_column},
      {"vs_changes",
       "rank, description, sql, rows_before, rows_after, value_before, value_after, change, "
       "unexpected, mix",
       {"before", "after", "measure", "declaration"},
       3,
       .takes_source = true,
       .open = changes_open,
       .seek = vs_cursor_rewind,
       .next = segment_next,
       .column = changes_column},
  };
  return vs_register_table_functions(connection, functions, VS_COUNT(functions));
}
