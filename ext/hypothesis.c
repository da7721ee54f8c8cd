/* vs_hypothesis and vs_generalizes. */
#include "model/hypothesis.h"
#include "function.h"
#include "model/learner.h"
#include "register.h"

/* The model in the first argument, or that of no examples if it is a declaration. */
static vs_model *hypothesis_read_space(vs_call *call) {
  if (sqlite3_value_type(call->arguments[0]) != SQLITE_TEXT) return vs_call_model(call);
  vs_field text = vs_field_from_sql(call->context, call->arguments[0]);
  vs_declaration declaration;
  vs_buffer blob = vs_buffer_in(call->scratch);
  if (!vs_ok(call->context) ||
      !vs_declaration_parse(call->scratch, text.bytes, text.size, VS_AS_TYPED, &declaration))
    return NULL;
  vs_learner *learner = vs_learner_new(call->scratch, &declaration);
  return learner && vs_learner_encode(learner, &blob)
             ? vs_cache_get(&call->connection->cache, call->context, blob.bytes, blob.size)
             : NULL;
}

static void hypothesis_run(vs_call *call) {
  sqlite3_value *description = call->arguments[1];
  vs_model *space = hypothesis_read_space(call);
  if (!space || sqlite3_value_type(description) == SQLITE_NULL) return;
  const char *text = vs_read_sql_string(call->connection, description, "the description");
  vs_buffer blob = vs_buffer_in(call->scratch);
  if (text &&
      vs_hypothesis_encode(space, vs_text(text, (size_t)sqlite3_value_bytes(description)), &blob))
    vs_result_blob(call->result, &blob);
}

static void hypothesis_generalizes(vs_call *call) {
  vs_model *general = vs_model_retain(vs_call_model(call));
  vs_model *specific = general ? vs_read_model(call->connection, call->arguments[1], NULL) : NULL;
  if (specific)
    sqlite3_result_int(call->result, vs_model_generalizes(general, specific, call->scratch));
  vs_model_release(general);
}

int vs_register_hypotheses(vs_connection *connection) {
  static const vs_function functions[] = {
      {"vs_hypothesis", "space, description", 2, 2, .run = hypothesis_run},
      {"vs_generalizes", "model, other_model", 2, 2, .run = hypothesis_generalizes},
  };
  return vs_register_functions(connection, functions, VS_COUNT(functions));
}
