/* vs_ask. */
#include "analysis/picker.h"
#include "model/classes.h"
#include "register.h"
#include "render/text/json.h"
#include "source/model.h"
#include "source/rows.h"

/* Either generated questions or picked rows. */
typedef struct {
  vs_question *questions;
  vs_model_source reader;
  vs_source_rows rows; /* those that the picker took */
  vs_picker picker;
  size_t count;
  bool by_id;
  size_t current; /* the question, or the row among those that are kept */
  double vote;
} ask_scan;

static void ask_scan_generate(vs_cursor *cursor, ask_scan *scan) {
  vs_model *model = cursor->model;
  if (!model->family->space)
    vs_fail(cursor->pool.context, "a model of the %s family cannot make up questions; %s",
            model->family->name,
            model->family->structure == VS_ROW ? "pass a source to pick rows from"
                                               : "ask about those for which vs_covers is NULL");
  else if (vs_model_usable(model))
    scan->questions = model->family->space->ask(model->learnt, &cursor->pool, &scan->count);
}

/* Whether the mode, for which NULL is the default too, asks for checks. */
static bool ask_wants_checks(vs_cursor *cursor) {
  sqlite3_value *argument = cursor->arguments[3];
  if (!argument || sqlite3_value_type(argument) == SQLITE_NULL) return false;
  const char *mode = vs_read_sql_string(cursor->connection, argument, "the mode");
  return mode && (vs_same_name(mode, "check") ||
                  vs_fail(cursor->pool.context,
                          "there is no mode '%.100s'; pass 'check' to go on after the undecided "
                          "rows, or leave it out",
                          mode));
}

/* Checks also look at the columns that verdicts do not, where those can be read. */
static void ask_bind_untested(vs_model_source *reader, vs_pool *scratch) {
  const vs_model *model = reader->model;
  for (size_t c = 0; c < vs_input_count(&model->schema); c++) {
    if (model->readings[VS_FOR_VOTE].tested[c] || reader->places[c] == SIZE_MAX) continue;
    vs_value *value = &reader->instance.values[c];
    *value = reader->source.row[reader->places[c]];
    if (!vs_column_try_read(&model->columns[c], value, scratch)) *value = vs_missing();
  }
}

static void ask_scan_pick_rows(vs_cursor *cursor, ask_scan *scan) {
  enum { INSTANCE_IS_USED = 1 << 1 };
  vs_model_source *reader = &scan->reader;
  scan->rows.source = &reader->source;
  bool check = ask_wants_checks(cursor);
  if (!vs_model_source_open(cursor, cursor->arguments[2], reader) ||
      !vs_picker_begin(&cursor->pool, cursor->model, check, &scan->picker))
    return;
  for (size_t c = 0; (check || cursor->used & INSTANCE_IS_USED) && c < reader->instance.count; c++)
    vs_model_source_need(reader, c, NULL);
  if (!vs_model_source_need_for(reader, VS_FOR_VOTE) || !vs_source_seek(&reader->source, NULL))
    return;
  while (vs_source_next(&reader->source)) {
    if (check) ask_bind_untested(reader, &cursor->row_pool);
    /* A row with a value that cannot be read could not be learnt from, whatever its label. */
    if (vs_model_source_bind(reader, VS_FOR_VOTE, &cursor->row_pool) &&
        !reader->instance.unreadable &&
        vs_picker_offer(&scan->picker, &reader->instance, &reader->source.id))
      vs_rows_keep(&scan->rows);
    if (cursor->row_pool.used) vs_pool_reset(&cursor->row_pool);
  }
  scan->rows.complete = true;
  scan->count = scan->picker.count;
  vs_picker_finish(&scan->picker);
}

static void ask_scan_open(vs_cursor *cursor) {
  ask_scan *scan = cursor->state = VS_NEW(&cursor->pool, ask_scan, 1);
  if (!scan || !vs_model_is_binary(cursor->model)) return;
  if (cursor->arguments[1])
    ask_scan_pick_rows(cursor, scan);
  else
    ask_scan_generate(cursor, scan);
  vs_source_close(&scan->reader.source);
}

static void ask_scan_seek(vs_cursor *cursor, sqlite3_value *id) {
  ask_scan *scan = cursor->state;
  scan->by_id = id != NULL;
  if (cursor->arguments[1]) vs_rows_seek(&scan->rows, id);
}

/* A vs_row_vote, whose state is the cursor. */
static double ask_scan_vote_of(void *state, size_t row) {
  vs_cursor *cursor = state;
  ask_scan *scan = cursor->state;
  vs_rows_recall(&scan->rows, row);
  if (!vs_model_source_bind(&scan->reader, VS_FOR_VOTE, &cursor->row_pool)) return 0;
  return vs_model_vote(cursor->model, &scan->reader.instance);
}

static bool ask_scan_next(vs_cursor *cursor) {
  ask_scan *scan = cursor->state;
  size_t position = (size_t)cursor->position;
  if (position > scan->count || !vs_work(cursor->pool.context, 300)) return false;
  if (scan->questions) {
    scan->current = position - 1;
    scan->vote = scan->questions[scan->current].vote;
  } else if (scan->by_id) {
    if (!vs_rows_next(&scan->rows)) return false;
    scan->current = scan->rows.current;
    scan->vote = ask_scan_vote_of(cursor, scan->current);
  } else {
    vs_pick pick = vs_picker_nth(&scan->picker, position - 1, ask_scan_vote_of, cursor);
    vs_rows_recall(&scan->rows, scan->current = pick.row);
    scan->vote = pick.vote;
  }
  return true;
}

static int64_t ask_scan_rowid(vs_cursor *cursor) {
  return (int64_t)((ask_scan *)cursor->state)->current + 1;
}

static void ask_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { ID, INSTANCE, VOTE };
  const ask_scan *scan = cursor->state;
  if (column == VOTE) {
    sqlite3_result_double(result, scan->vote);
  } else if (column == ID) {
    vs_value id = !scan->questions ? scan->reader.source.id : vs_integer(cursor->position);
    vs_result_value(result, &id);
  } else if (!scan->questions) {
    vs_rows_result_json(&scan->rows, &cursor->row_pool, result);
  } else {
    vs_buffer text = vs_buffer_in(&cursor->row_pool);
    vs_json_instance(&text, &cursor->model->schema, cursor->model->family->structure,
                     &scan->questions[scan->current].instance);
    vs_result_json(result, &text);
  }
}

int vs_register_ask(vs_connection *connection) {
  static const vs_table_function function = {"vs_ask",
                                             "id NUMERIC, instance, vote",
                                             {"model", "source", "key", "mode"},
                                             1,
                                             .takes_source = true,
                                             .open = ask_scan_open,
                                             .seek = ask_scan_seek,
                                             .next = ask_scan_next,
                                             .rowid = ask_scan_rowid,
                                             .column = ask_scan_column};
  return vs_register_table_functions(connection, &function, 1);
}
