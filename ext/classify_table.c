/* vs_classify. */
#include "register.h"
#include "source/model.h"
#include "source/rows.h"

enum {
  CLASSIFIED_ID,
  CLASSIFIED_LABEL,
  CLASSIFIED_COVERS,
  CLASSIFIED_PREDICT,
  CLASSIFIED_VOTE,
  CLASSIFIED_REASON,
  CLASSIFIED_ROW,
};

#define CLASSIFIED_BIT(column) (1U << CLASSIFIED_##column)
#define CLASSIFIED_VERDICTS (CLASSIFIED_BIT(COVERS) | CLASSIFIED_BIT(VOTE) | CLASSIFIED_BIT(REASON))

typedef struct {
  vs_model_source reader;
  vs_source_rows rows;
  vs_purpose purpose;
  bool arranged; /* the current row; one that the query filters out is never looked at */
} classified;

static void classified_open(vs_cursor *cursor) {
  classified *scan = cursor->state = VS_NEW(&cursor->pool, classified, 1);
  if (!scan || !vs_model_source_open(cursor, cursor->arguments[2], &scan->reader)) return;
  vs_source *source = scan->rows.source = &scan->reader.source;
  scan->purpose = cursor->used & CLASSIFIED_VERDICTS ? VS_FOR_VERDICT : VS_FOR_PREDICTION;
  if (cursor->used & CLASSIFIED_BIT(ROW)) memset(source->needed, true, source->header.width);
  if (cursor->used & CLASSIFIED_BIT(LABEL)) vs_model_source_need_label(&scan->reader, false);
  if (cursor->used & (CLASSIFIED_VERDICTS | CLASSIFIED_BIT(PREDICT)))
    vs_model_source_need_for(&scan->reader, scan->purpose);
}

static void classified_seek(vs_cursor *cursor, sqlite3_value *id) {
  vs_rows_seek(&((classified *)cursor->state)->rows, id);
}

static int64_t classified_rowid(vs_cursor *cursor) {
  return vs_rows_rowid(&((classified *)cursor->state)->rows, &cursor->row_pool);
}

static bool classified_next(vs_cursor *cursor) {
  classified *scan = cursor->state;
  scan->arranged = false;
  return vs_rows_next(&scan->rows);
}

static void classified_answer(vs_cursor *cursor, sqlite3_context *result, int column) {
  classified *scan = cursor->state;
  if (!scan->arranged && !vs_model_source_arrange(&scan->reader, scan->purpose, &cursor->row_pool))
    return;
  scan->arranged = true;
  vs_model *model = cursor->model;
  const vs_instance *instance = &scan->reader.instance;
  if (column == CLASSIFIED_PREDICT) {
    sqlite3_result_int(result, vs_model_predict(model, instance));
  } else if (column == CLASSIFIED_COVERS) {
    vs_result_verdict(result, model->family->predictor.covers(model->learnt, instance));
  } else if (column == CLASSIFIED_VOTE) {
    sqlite3_result_double(result, model->family->predictor.vote(model->learnt, instance));
  } else {
    vs_buffer reason = vs_buffer_in(&cursor->row_pool);
    model->family->predictor.explain(model->learnt, instance, &reason);
    vs_result_text(result, &reason);
  }
}

static void classified_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  vs_model_source *reader = &((classified *)cursor->state)->reader;
  if (column == CLASSIFIED_ID) {
    vs_result_value(result, &reader->source.id);
  } else if (column == CLASSIFIED_LABEL) {
    int label = vs_model_source_label(reader);
    if (label >= 0) sqlite3_result_int(result, label);
  } else if (column == CLASSIFIED_ROW) {
    vs_rows_result_json(&((classified *)cursor->state)->rows, &cursor->row_pool, result);
  } else {
    classified_answer(cursor, result, column);
  }
}

static void classified_close(vs_cursor *cursor) {
  vs_source_close(&((classified *)cursor->state)->reader.source);
}

int vs_register_classify_table(vs_connection *connection) {
  static const vs_table_function function = {
      "vs_classify",
      "id NUMERIC, label, covers, predict, vote, reason, row",
      {"model", "source", "key"},
      2,
      .takes_source = true,
      .open = classified_open,
      .seek = classified_seek,
      .next = classified_next,
      .column = classified_column,
      .rowid = classified_rowid,
      .close = classified_close};
  return vs_register_table_functions(connection, &function, 1);
}
