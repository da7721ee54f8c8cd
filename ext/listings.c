/* vs_boundary, vs_hypotheses, vs_neighbours and vs_rules: what a model holds, as tables. */
#include "listings.h"

#include "analysis/neighbours.h"
#include "base/utf8.h"
#include "model/hypothesis.h"
#include "register.h"
#include "render/sql/sql.h"
#include "render/text/classes.h"
#include "render/text/json.h"
#include "render/text/pattern.h"
#include "render/text/wording.h"

typedef struct {
  vs_listing *listing;
  vs_member member;
} member_scan;

typedef struct {
  vs_rule *rules;
  size_t count;
  vs_summary summary;
} rule_scan;

void vs_result_hypothesis(sqlite3_context *result, vs_pool *scratch, const vs_schema *schema,
                          const vs_predicate *hypothesis, vs_notation notation) {
  vs_buffer text = vs_buffer_in(scratch);
  vs_sql_writer writer = {.buffer = &text, .schema = schema, .is_keyword = sqlite3_keyword_check};
  if (notation == VS_AS_SQL)
    vs_sql_predicate(&writer, hypothesis);
  else
    (notation == VS_AS_PATTERN ? vs_put_pattern : vs_json_hypothesis)(&text, schema, hypothesis);
  (notation == VS_AS_JSON ? vs_result_json : vs_result_text)(result, &text);
}

/* The SQL is NULL for a family whose instances are not rows. */
static void listing_result(vs_cursor *cursor, sqlite3_context *result,
                           const vs_predicate *predicate, vs_notation notation) {
  if (notation != VS_AS_SQL || cursor->model->family->structure == VS_ROW)
    vs_result_hypothesis(result, &cursor->row_pool, &cursor->model->schema, predicate, notation);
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
  listing_result(cursor, result, &((member_scan *)cursor->state)->member.hypothesis,
                 (vs_notation)column);
}

static void boundary_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  if (column)
    hypotheses_column(cursor, result, column - 1);
  else
    sqlite3_result_text(result, ((member_scan *)cursor->state)->member.side == 'S' ? "S" : "G", 1,
                        SQLITE_STATIC);
}

static void neighbours_open(vs_cursor *cursor) {
  member_scan *scan = cursor->state = VS_NEW(&cursor->pool, member_scan, 1);
  vs_predicate rule = vs_model_hypothesis(cursor->model, &cursor->pool);
  if (rule.op != VS_AND)
    vs_fail(cursor->pool.context, "this model's rule %s; write a hypothesis with vs_hypothesis",
            rule.op == VS_OR ? "covers nothing" : "describes objects, and not one row");
  else if (scan)
    scan->listing = vs_neighbours(&cursor->pool, &cursor->model->schema, &rule);
}

static void neighbours_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  bool general = ((member_scan *)cursor->state)->member.side == 'G';
  if (column)
    hypotheses_column(cursor, result, column - 1);
  else
    sqlite3_result_text(result, general ? "general" : "specific", -1, SQLITE_STATIC);
}

static void rule_scan_open(vs_cursor *cursor) {
  rule_scan *scan = cursor->state = VS_NEW(&cursor->pool, rule_scan, 1);
  if (!scan || cursor->model->collapse) return;
  scan->rules =
      cursor->model->family->predictor.rules(cursor->model->learnt, &cursor->pool, &scan->count);
  scan->summary = vs_model_summary(cursor->model);
}

static bool rule_scan_next(vs_cursor *cursor) {
  return (size_t)cursor->position <= ((rule_scan *)cursor->state)->count;
}

/* NULL if it is not known. */
static void rule_scan_result_count(sqlite3_context *result, double count) {
  vs_value value = vs_real(count);
  if (count >= 0) vs_result_value(result, &value);
}

static void rule_scan_result_words(vs_cursor *cursor, sqlite3_context *result,
                                   const vs_rule *rule) {
  vs_buffer words = vs_buffer_in(&cursor->row_pool);
  if (rule->class && !rule->condition.count)
    vs_say_last_rule(&words, cursor->position == 1);
  else
    vs_say_rule(&words, &cursor->model->schema, &rule->condition);
  vs_make_printable(&words);
  vs_result_text(result, &words);
}

static void rule_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { RULE, PREDICTS, SQL, CONDITIONS, POSITIVES, NEGATIVES, PRECISION, DESCRIPTION, LIFT };
  const rule_scan *scan = cursor->state;
  const vs_rule *rule = &scan->rules[cursor->position - 1];
  const double *weights = scan->summary.weights, *unique = scan->summary.unique_positives;
  /* SQLite makes NULL of a NaN. */
  double precision = vs_rule_precision(rule);
  double sought = rule->class ? rule->class_rows : weights[rule->predicts];
  vs_value yes_or_no = vs_integer(rule->predicts);
  switch (column) {
  case RULE: sqlite3_result_int64(result, cursor->position); break;
  case PREDICTS: vs_result_value(result, rule->class ? rule->class : &yes_or_no); break;
  case SQL: listing_result(cursor, result, &rule->condition, VS_AS_SQL); break;
  case CONDITIONS:
    sqlite3_result_int64(
        result, (int64_t)vs_predicate_conditions(&cursor->model->schema, &rule->condition));
    break;
  case POSITIVES: rule_scan_result_count(result, rule->positives); break;
  case NEGATIVES: rule_scan_result_count(result, rule->negatives); break;
  case PRECISION: sqlite3_result_double(result, precision); break;
  case DESCRIPTION: rule_scan_result_words(cursor, result, rule); break;
  case LIFT:
    if (sought > 0) sqlite3_result_double(result, precision * (weights[0] + weights[1]) / sought);
    break;
  default:
    rule_scan_result_count(result, unique                            ? unique[cursor->position - 1]
                                   : scan->count == 1 || rule->class ? rule->positives
                                                                     : -1);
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
      {"vs_neighbours",
       "direction, pattern, hypothesis, sql",
       {"model"},
       1,
       .open = neighbours_open,
       .next = members_next,
       .column = neighbours_column},
      {"vs_rules",
       "rule, predicts, sql, conditions, positives, negatives, precision, description, lift, "
       "unique_positives",
       {"model"},
       1,
       .open = rule_scan_open,
       .seek = vs_cursor_rewind,
       .next = rule_scan_next,
       .column = rule_scan_column},
  };
  return vs_register_table_functions(connection, functions, VS_COUNT(functions));
}
