/* vs_classify. */
#include "answer.h"
#include "register.h"
#include "render/text/classes.h"
#include "source/model.h"
#include "source/rows.h"

enum {
  CLASSIFY_ID,
  CLASSIFY_LABEL,
  CLASSIFY_COVERS,
  CLASSIFY_PREDICT,
  CLASSIFY_VOTE,
  CLASSIFY_REASON,
  CLASSIFY_ROW,
  CLASSIFY_VOTES,
};

#define CLASSIFY_BIT(column) (1U << CLASSIFY_##column)
#define CLASSIFY_VERDICTS                                                                          \
  (CLASSIFY_BIT(COVERS) | CLASSIFY_BIT(VOTE) | CLASSIFY_BIT(REASON) | CLASSIFY_BIT(VOTES))

typedef struct {
  vs_model_source reader;
  vs_source_rows rows;
  vs_purpose purpose;
  vs_buffer *votes; /* by rule of a decision list */
  bool bound;       /* the current row; one that the query filters out is never looked at */
} classify_scan;

static void classify_scan_open(vs_cursor *cursor) {
  classify_scan *scan = cursor->state = VS_NEW(&cursor->pool, classify_scan, 1);
  if (!scan || !vs_model_source_open(cursor, cursor->arguments[2], &scan->reader)) return;
  vs_source *source = scan->rows.source = &scan->reader.source;
  scan->purpose = cursor->used & CLASSIFY_BIT(VOTE)  ? VS_FOR_VOTE
                  : cursor->used & CLASSIFY_VERDICTS ? VS_FOR_VERDICT
                                                     : VS_FOR_PREDICTION;
  if (cursor->used & CLASSIFY_BIT(ROW)) memset(source->needed, true, source->header.width);
  if (cursor->used & CLASSIFY_BIT(LABEL)) vs_model_source_need_label(&scan->reader, false);
  if (cursor->used & (CLASSIFY_VERDICTS | CLASSIFY_BIT(PREDICT)))
    vs_model_source_need_for(&scan->reader, scan->purpose);
}

static void classify_scan_seek(vs_cursor *cursor, sqlite3_value *id) {
  vs_rows_seek(&((classify_scan *)cursor->state)->rows, id);
}

static int64_t classify_scan_rowid(vs_cursor *cursor) {
  return vs_rows_rowid(&((classify_scan *)cursor->state)->rows, &cursor->row_pool);
}

static bool classify_scan_next(vs_cursor *cursor) {
  classify_scan *scan = cursor->state;
  scan->bound = false;
  return vs_rows_next(&scan->rows);
}

/* Writing the numbers is slow, so each rule's are written once. */
static void classify_scan_votes(vs_cursor *cursor, sqlite3_context *result) {
  classify_scan *scan = cursor->state;
  vs_classes_concept *learnt = vs_model_classes(cursor->model);
  const vs_list_rule *rule =
      learnt ? vs_classes_answer(learnt, &scan->reader.instance, VS_ASK_VOTES) : NULL;
  if (!rule) return;
  if (!scan->votes) scan->votes = VS_NEW(&cursor->pool, vs_buffer, learnt->list.rule_count);
  double *votes = VS_NEW(&cursor->row_pool, double, learnt->class_count);
  if (!scan->votes || !votes) return;
  vs_buffer *text = &scan->votes[rule - learnt->list.rules];
  if (!text->size) {
    *text = vs_buffer_in(&cursor->pool);
    vs_classes_votes(learnt, rule, votes);
    vs_json_by_class(text, learnt, votes);
  }
  vs_result_json(result, text);
}

static void classify_scan_answer(vs_cursor *cursor, sqlite3_context *result, int column) {
  classify_scan *scan = cursor->state;
  if (!scan->bound && !vs_model_source_bind(&scan->reader, scan->purpose, &cursor->row_pool))
    return;
  scan->bound = true;
  if (column == CLASSIFY_VOTES)
    classify_scan_votes(cursor, result);
  else
    vs_result_answer(result, cursor->model, &scan->reader.instance,
                     (vs_answer)(column - CLASSIFY_COVERS), &cursor->row_pool);
}

static void classify_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  vs_model_source *reader = &((classify_scan *)cursor->state)->reader;
  if (column == CLASSIFY_ID) {
    vs_result_value(result, &reader->source.id);
  } else if (column == CLASSIFY_LABEL) {
    vs_value label;
    if (vs_model_source_label(reader, &label) >= 0) vs_result_value(result, &label);
  } else if (column == CLASSIFY_ROW) {
    vs_rows_result_json(&((classify_scan *)cursor->state)->rows, &cursor->row_pool, result);
  } else {
    classify_scan_answer(cursor, result, column);
  }
}

static void classify_scan_close(vs_cursor *cursor) {
  vs_source_close(&((classify_scan *)cursor->state)->reader.source);
}

int vs_register_classify_table(vs_connection *connection) {
  static const vs_table_function function = {
      "vs_classify",
      "id NUMERIC, label, covers, predict, vote, reason, row, votes",
      {"model", "source", "key"},
      2,
      .takes_source = true,
      .open = classify_scan_open,
      .seek = classify_scan_seek,
      .next = classify_scan_next,
      .column = classify_scan_column,
      .rowid = classify_scan_rowid,
      .close = classify_scan_close};
  return vs_register_table_functions(connection, &function, 1);
}
