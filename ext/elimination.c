/* vs_trace and vs_conflicts: candidate elimination on a source, and what makes it collapse. */
#include "render/text/elimination.h"
#include "listings.h"
#include "model/families.h"
#include "register.h"
#include "render/text/json.h"
#include "source/explore.h"

typedef struct {
  vs_problem problem; /* with canonical examples */
  vs_schema schema;
  vs_trace *trace;
  vs_move move;
  vs_conflict *conflicts;
  size_t conflict_count;
} lesson;

/* NULL on failure. */
static lesson *lesson_read(vs_cursor *cursor) {
  vs_pool *pool = &cursor->pool;
  sqlite3_value **arguments = cursor->arguments;
  vs_exploration exploration = {arguments[0], arguments[1],     arguments[2],
                                arguments[3], VS_TARGET_BINARY, .with_ids = true};
  lesson *scan = cursor->state = VS_NEW(pool, lesson, 1);
  if (!scan || !vs_source_explore(cursor->connection, pool, &exploration, &scan->problem))
    return NULL;
  if (vs_family_for(pool->context, &scan->problem.declaration) != &vs_exact_family)
    vs_fail(pool->context,
            "candidate elimination takes every label as right and keeps one conjunction; remove "
            "errors, rough, family and any weight from the declaration");
  return vs_ok(pool->context) && vs_schema_begin(pool, &scan->problem.declaration, &scan->schema) &&
                 vs_examples_read(&scan->problem.examples, &scan->schema)
             ? scan
             : NULL;
}

static vs_value lesson_id(const lesson *scan, size_t example) {
  return vs_cell_value(&scan->problem.ids, scan->problem.ids.cells[example]);
}

static void trace_scan_open(vs_cursor *cursor) {
  lesson *scan = lesson_read(cursor);
  if (scan) scan->trace = vs_trace_new(&cursor->pool, &scan->schema, &scan->problem.examples);
}

static bool trace_scan_next(vs_cursor *cursor) {
  lesson *scan = cursor->state;
  return vs_trace_next(scan->trace, &cursor->row_pool, &scan->move);
}

static void trace_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { STEP, ID, LABEL, SIDE, ACTION, PATTERN, SQL };
  const lesson *scan = cursor->state;
  const vs_move *move = &scan->move;
  vs_buffer text = vs_buffer_in(&cursor->row_pool);
  switch (column) {
  case STEP: sqlite3_result_int64(result, (int64_t)move->step); break;
  case ID: {
    vs_value id = move->step ? lesson_id(scan, move->step - 1) : vs_missing();
    vs_result_value(result, &id);
    break;
  }
  case LABEL:
    if (move->step) sqlite3_result_int(result, move->example.positive);
    break;
  case SIDE: sqlite3_result_text(result, &move->member.side, 1, SQLITE_TRANSIENT); break;
  case ACTION: sqlite3_result_text(result, vs_action_name(move->action), -1, SQLITE_STATIC); break;
  case PATTERN:
  case SQL:
    vs_result_hypothesis(result, &cursor->row_pool, &scan->schema, &move->member.hypothesis,
                         column == SQL ? VS_AS_SQL : VS_AS_PATTERN);
    break;
  default:
    vs_say_move(&text, &scan->schema, &scan->problem.ids, move);
    vs_result_text(result, &text);
  }
}

static void conflict_scan_open(vs_cursor *cursor) {
  lesson *scan = lesson_read(cursor);
  if (scan)
    scan->conflicts = vs_find_conflicts(&cursor->pool, &scan->schema, &scan->problem.examples,
                                        &scan->conflict_count);
}

static bool conflict_scan_next(vs_cursor *cursor) {
  return (size_t)cursor->position <= ((lesson *)cursor->state)->conflict_count;
}

static void conflict_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { ID, WITNESSES };
  const lesson *scan = cursor->state;
  const vs_conflict *conflict = &scan->conflicts[cursor->position - 1];
  vs_buffer text = vs_buffer_in(&cursor->row_pool);
  if (column == ID) {
    vs_value id = lesson_id(scan, conflict->negative);
    vs_result_value(result, &id);
  } else if (column == WITNESSES) {
    vs_put(&text, "[");
    for (size_t i = 0; i < conflict->witness_count; i++) {
      vs_value id = lesson_id(scan, conflict->witnesses[i]);
      vs_json_next(&text, NULL);
      vs_json_value(&text, &id);
    }
    vs_put(&text, "]");
    vs_result_json(result, &text);
  } else {
    vs_predicate joined = vs_join_examples(text.pool, &scan->schema, &scan->problem.examples,
                                           conflict->witnesses, conflict->witness_count);
    if (vs_ok(text.pool->context))
      vs_say_conflict(&text, &scan->schema, &scan->problem.ids, conflict, &joined);
    vs_result_text(result, &text);
  }
}

int vs_register_elimination(vs_connection *connection) {
  static const vs_table_function functions[] = {
      {"vs_trace",
       "step, id, label, side, action, pattern, sql, reason",
       {"source", "label", "positive", "declaration"},
       2,
       .takes_source = true,
       .open = trace_scan_open,
       .next = trace_scan_next,
       .column = trace_scan_column},
      {"vs_conflicts",
       "id, witnesses, reason",
       {"source", "label", "positive", "declaration"},
       2,
       .takes_source = true,
       .open = conflict_scan_open,
       .seek = vs_cursor_rewind,
       .next = conflict_scan_next,
       .column = conflict_scan_column},
  };
  return vs_register_table_functions(connection, functions, VS_COUNT(functions));
}
