/* vs_covers, vs_predict, vs_vote and vs_explain. */
#include "answer.h"
#include "function.h"
#include "model/bind.h"
#include "register.h"

static bool classify_bind_any(vs_call *call, vs_model *model, vs_purpose purpose,
                              vs_instance *instance) {
  if (call->count == 2 && model->family->structure == VS_ROW) {
    const vs_reading *reading = &model->readings[purpose];
    vs_value packed = vs_field_verbatim(vs_field_from_sql(call->context, call->arguments[1]));
    *instance = (vs_instance){call->connection->row, model->schema.width};
    if (vs_unpack_named(call->context, &packed, reading->names, reading->checked,
                        reading->checked_count, instance->values))
      return vs_bind_row(model, purpose, instance, call->scratch);
  }
  vs_instance passed;
  return vs_read_sql_values(call->connection, call->scratch, call->arguments + 1, call->count - 1,
                            &passed) &&
         vs_bind_arguments(model, purpose, passed, call->scratch, instance);
}

/* The common case, in one pass: the arguments are the columns, and only those that matter are read.
** Returns false for any other case, and if a value cannot be read. */
VS_INLINE bool classify_bind_plain(vs_call *call, vs_model *model, vs_purpose purpose,
                                   vs_instance *instance) {
  const vs_reading *reading = &model->readings[purpose];
  sqlite3_value **from = call->arguments + 1;
  size_t count = call->count - 1;
  if (count != reading->plain_count || (count == 1 && vs_may_be_packed(from[0]))) return false;
  vs_connection *connection = call->connection;
  const vs_column *columns = model->columns;
  const uint16_t *end = reading->checked + reading->checked_count;
  for (size_t object = 0; object < count; object += model->schema.width)
    for (const uint16_t *checked = reading->checked; checked < end; checked++) {
      size_t at = object + *checked;
      if (!vs_read_sql_column(connection, from[at], &columns[*checked], NULL, &connection->row[at]))
        return false;
    }
  *instance = (vs_instance){connection->row, VS_MAX(count, model->schema.width)};
  return reading->computed_count ? vs_bind_derived(model, purpose, instance, call->scratch)
                                 : vs_ok(call->context);
}

VS_INLINE void classify_answer(vs_call *call, vs_answer answer) {
  vs_purpose purpose = answer == VS_ANSWER_PREDICT ? VS_FOR_PREDICTION
                       : answer == VS_ANSWER_VOTE  ? VS_FOR_VOTE
                                                   : VS_FOR_VERDICT;
  vs_model *model = vs_call_model(call);
  vs_instance instance;
  if (model && vs_model_usable(model) &&
      (classify_bind_plain(call, model, purpose, &instance) ||
       classify_bind_any(call, model, purpose, &instance)))
    vs_result_answer(call->result, model, &instance, answer, call->scratch);
}

static void classify_covers(vs_call *call) {
  classify_answer(call, VS_ANSWER_COVERS);
}

static void classify_predict(vs_call *call) {
  classify_answer(call, VS_ANSWER_PREDICT);
}

static void classify_vote(vs_call *call) {
  classify_answer(call, VS_ANSWER_VOTE);
}

static void classify_explain(vs_call *call) {
  classify_answer(call, VS_ANSWER_REASON);
}

int vs_register_classifying(vs_connection *connection) {
  static const vs_function functions[] = {
      {"vs_covers", "model, value, ...", 1, VS_ANY_COUNT, .run = classify_covers},
      {"vs_predict", "model, value, ...", 1, VS_ANY_COUNT, .run = classify_predict},
      {"vs_vote", "model, value, ...", 1, VS_ANY_COUNT, .run = classify_vote},
      {"vs_explain", "model, value, ...", 1, VS_ANY_COUNT, .run = classify_explain},
  };
  return vs_register_functions(connection, functions, VS_COUNT(functions));
}
