/* vs_covers, vs_predict, vs_vote and vs_explain. */
#include "function.h"
#include "model/bind.h"
#include "register.h"

static bool classify_other_instance(vs_call *call, vs_model *model, vs_purpose purpose,
                                    vs_instance *instance) {
  vs_instance passed;
  return vs_read_sql_values(call->connection, call->scratch, call->arguments + 1, call->count - 1,
                            &passed) &&
         vs_arrange(model, purpose, passed, call->scratch, instance);
}

/* Reads a model and an instance. NULL if the model is, or on failure. */
VS_INLINE vs_model *classify_arguments(vs_call *call, vs_purpose purpose, vs_instance *instance) {
  vs_model *model = vs_call_model(call);
  if (!model || !vs_model_usable(model)) return NULL;
  sqlite3_value **from = call->arguments + 1;
  size_t count = call->count - 1;
  if (count != model->schema.plain_count || (count == 1 && vs_may_be_packed(from[0])))
    return classify_other_instance(call, model, purpose, instance) ? model : NULL;

  /* The common case: the arguments are the columns, and only those that matter are read. */
  vs_connection *connection = call->connection;
  const vs_reading *reading = &model->readings[purpose];
  const vs_column *columns = model->columns;
  const uint16_t *end = reading->checked + reading->checked_count;
  for (size_t object = 0; object < count; object += model->schema.width)
    for (const uint16_t *checked = reading->checked; checked < end; checked++) {
      size_t at = object + *checked;
      if (!vs_read_sql_column(connection, from[at], &columns[*checked], NULL, &connection->row[at]))
        return NULL;
    }
  *instance = (vs_instance){connection->row, count};
  return vs_ok(call->context) ? model : NULL;
}

static void classify_covers(vs_call *call) {
  vs_instance instance;
  vs_model *model = classify_arguments(call, VS_FOR_VERDICT, &instance);
  if (model)
    vs_result_verdict(call->result, model->family->predictor.covers(model->learnt, &instance));
}

static void classify_predict(vs_call *call) {
  vs_instance instance;
  vs_model *model = classify_arguments(call, VS_FOR_PREDICTION, &instance);
  if (model) sqlite3_result_int(call->result, vs_model_predict(model, &instance));
}

static void classify_vote(vs_call *call) {
  vs_instance instance;
  vs_model *model = classify_arguments(call, VS_FOR_VERDICT, &instance);
  if (model)
    sqlite3_result_double(call->result, model->family->predictor.vote(model->learnt, &instance));
}

static void classify_explain(vs_call *call) {
  vs_instance instance;
  vs_model *model = classify_arguments(call, VS_FOR_VERDICT, &instance);
  if (!model) return;
  vs_buffer reason = vs_buffer_in(call->scratch);
  model->family->predictor.explain(model->learnt, &instance, &reason);
  vs_result_text(call->result, &reason);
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
