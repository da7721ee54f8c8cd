/* vs_boundary, vs_hypotheses and vs_rules: what a model holds, as tables. */
#include "register.h"
#include "render/sql/sql.h"
#include "render/text/json.h"
#include "render/text/pattern.h"
#include "table_function.h"

typedef struct {
  vs_listing *listing;
  vs_member member;
} member_scan;

typedef struct {
  vs_rule *rules;
  size_t count;
} rule_scan;

/* NULL for a family whose instances are not rows. */
static void listing_result_sql(vs_cursor *cursor, sqlite3_context *result,
                               const vs_predicate *predicate) {
  if (cursor->model->family->structure != VS_ROW) return;
  vs_buffer text = vs_buffer_in(&cursor->row_pool);
  vs_sql_writer writer = {
      .buffer = &text, .schema = &cursor->model->schema, .is_keyword = sqlite3_keyword_check};
  vs_sql_predicate(&writer, predicate);
  vs_result_text(result, &text);
}

static void members_open(vs_cursor *cursor, bool whole) {
  const vs_space_interface *space = cursor->model->family->space;
  member_scan *scan = cursor->state = VS_NEW(&cursor->pool, member_scan, 1);
  if (!space)
    vs_model_lacks(cursor->model, whole ? "space of hypotheses to list" : "S and G boundaries");
  else if (scan && !cursor->model->collapse)
    scan->listing =
        (whole ? space->hypotheses : space->boundary)(cursor->model->learnt, &cursor->pool);
}

static void boundary_open(vs_cursor *cursor) {
  members_open(cursor, false);
}

static void hypotheses_open(vs_cursor *cursor) {
  members_open(cursor, true);
}

static bool members_next(vs_cursor *cursor) {
  member_scan *scan = cursor->state;
  return scan->listing && scan->listing->next(scan->listing, &cursor->row_pool, &scan->member);
}

static void hypotheses_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { PATTERN, HYPOTHESIS, SQL };
  const vs_predicate *hypothesis = &((member_scan *)cursor->state)->member.hypothesis;
  if (column == SQL) {
    listing_result_sql(cursor, result, hypothesis);
    return;
  }
  vs_buffer text = vs_buffer_in(&cursor->row_pool);
  (column == PATTERN ? vs_put_pattern : vs_json_hypothesis)(&text, &cursor->model->schema,
                                                            hypothesis);
  (column == PATTERN ? vs_result_text : vs_result_json)(result, &text);
}

static void boundary_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  if (column)
    hypotheses_column(cursor, result, column - 1);
  else
    sqlite3_result_text(result, ((member_scan *)cursor->state)->member.side == 'S' ? "S" : "G", 1,
                        SQLITE_STATIC);
}

static void rule_scan_open(vs_cursor *cursor) {
  rule_scan *scan = cursor->state = VS_NEW(&cursor->pool, rule_scan, 1);
  if (scan && !cursor->model->collapse)
    scan->rules =
        cursor->model->family->predictor.rules(cursor->model->learnt, &cursor->pool, &scan->count);
}

static bool rule_scan_next(vs_cursor *cursor) {
  return (size_t)cursor->position <= ((rule_scan *)cursor->state)->count;
}

static void rule_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { RULE, PREDICTS, SQL, CONDITIONS, POSITIVES, NEGATIVES, PRECISION };
  const vs_rule *rule = &((rule_scan *)cursor->state)->rules[cursor->position - 1];
  vs_value count = vs_real(column == POSITIVES ? rule->positives : rule->negatives);
  double total = rule->positives + rule->negatives;
  switch (column) {
  case RULE: sqlite3_result_int64(result, cursor->position); break;
  case PREDICTS: sqlite3_result_int(result, rule->predicts); break;
  case SQL: listing_result_sql(cursor, result, &rule->condition); break;
  case CONDITIONS:
    sqlite3_result_int64(
        result, (int64_t)vs_predicate_conditions(&cursor->model->schema, &rule->condition));
    break;
  case PRECISION:
    if (rule->positives >= 0 && rule->negatives >= 0 && total > 0)
      sqlite3_result_double(result, (rule->predicts ? rule->positives : rule->negatives) / total);
    break;
  default:
    if (count.number >= 0) vs_result_value(result, &count);
  }
}

int vs_register_listings(vs_connection *connection) {
  static const vs_table_function functions[] = {
      {"vs_boundary",
       "side, pattern, hypothesis, sql",
       {"model"},
       1,
       .open = boundary_open,
       .next = members_next,
       .column = boundary_column},
      {"vs_hypotheses",
       "pattern, hypothesis, sql",
       {"model"},
       1,
       .open = hypotheses_open,
       .next = members_next,
       .column = hypotheses_column},
      {"vs_rules",
       "rule, predicts, sql, conditions, positives, negatives, precision",
       {"model"},
       1,
       .open = rule_scan_open,
       .seek = vs_cursor_rewind,
       .next = rule_scan_next,
       .column = rule_scan_column},
  };
  return vs_register_table_functions(connection, functions, VS_COUNT(functions));
}
