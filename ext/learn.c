/* vs_learn, vs_learn_rules, vs_space and vs_merge. */
#include "function.h"
#include "model/bind.h"
#include "register.h"
#include "table/table.h"

typedef struct {
  vs_learner *learner;
  /* What tells the group's space from another: its text, or a model's size and first bytes,
  ** which hold its checksum. */
  vs_value space;
  size_t space_size;
  size_t plain_count; /* the number of values that are simply the columns; else SIZE_MAX */
} learning;

VS_INLINE bool learn_read_space(vs_call *call, vs_value *space, size_t *size) {
  sqlite3_value *from = call->arguments[0];
  int type = sqlite3_value_type(from);
  if (type == SQLITE_BLOB) {
    vs_read_sql(call->connection, from, space);
    *size = space->size;
    space->size = VS_MIN(space->size, VS_BIG_MODEL_BYTES);
    return vs_ok(call->context);
  }
  if (VS_RARELY(type != SQLITE_TEXT))
    return vs_fail(call->context,
                   "the space is %s; pass a declaration such as 'sky, temp', or a model to "
                   "continue, before the label",
                   type == SQLITE_NULL ? "NULL" : "a number");
  const char *text = (const char *)sqlite3_value_text(from);
  *size = (size_t)sqlite3_value_bytes(from);
  *space = vs_text(text, *size);
  return text || vs_stop(call->context, VS_NO_MEMORY);
}

static vs_learner *learn_from_declaration(vs_call *call, vs_pool *pool, const vs_value *text,
                                          bool rules) {
  vs_declaration declaration;
  if (!vs_declaration_parse(pool, text->text, text->size, VS_AS_TYPED, &declaration)) return NULL;
  vs_option *family = &declaration.options[VS_OPTION_FAMILY];
  if (rules && family->given == VS_GIVEN_EXACT) {
    vs_fail(call->context, "the declaration says family=exact; remove that, or call vs_learn");
    return NULL;
  }
  if (rules) family->given = VS_GIVEN_RULES;
  vs_instance first;
  if (!declaration.entry_count && call->count > 2 &&
      !(vs_read_sql_values(call->connection, call->scratch, call->arguments + 2, call->count - 2,
                           &first) &&
        vs_declare_passed(pool, &declaration, first)))
    return NULL;
  return vs_learner_new(pool, &declaration);
}

static vs_learner *learn_from_model(vs_call *call, vs_pool *pool, bool rules) {
  vs_model *model = vs_read_model(call->connection, call->arguments[0], NULL);
  if (!model) return NULL;
  if (!rules || model->family == &vs_classes_family ||
      model->schema.declaration.options[VS_OPTION_FAMILY].given == VS_GIVEN_RULES)
    return vs_learner_continue(pool, model);
  vs_fail(call->context, "rules cannot continue from a model; pass a declaration and all the rows");
  return NULL;
}

static learning *learn_begin(vs_call *call, vs_pool *pool, const vs_value *space, size_t size,
                             bool rules) {
  learning *state = VS_NEW(pool, learning, 1);
  if (!state) return NULL;
  state->space = vs_value_keep(pool, *space);
  state->space_size = size;
  state->learner = space->type == VS_TEXT ? learn_from_declaration(call, pool, space, rules)
                                          : learn_from_model(call, pool, rules);
  if (!vs_ok(call->context)) return NULL;
  vs_learner_limit(state->learner, vs_longest_model(call->connection));
  const vs_schema *schema = &state->learner->schema;
  state->plain_count =
      schema->width == schema->declaration.entry_count ? schema->plain_count : SIZE_MAX;
  return state;
}

/* The common case, in one pass: the arguments are the columns, of a row or of each object. */
VS_INLINE void learn_plain_row(vs_call *call, vs_learner *learner, bool positive,
                               const vs_value *class) {
  vs_connection *connection = call->connection;
  sqlite3_value **from = call->arguments + 2;
  const vs_schema *schema = &learner->schema;
  const vs_instance instance = {connection->row, schema->plain_count};
  const vs_seen *end = schema->seen + schema->width;
  for (vs_value *value = instance.values; value < instance.values + instance.count;) {
    const vs_column *column = schema->columns;
    const bool *settled = learner->settled;
    for (vs_seen *seen = schema->seen; seen < end; seen++, column++, settled++, from++, value++)
      if ((!*settled || positive) && !vs_read_sql_column(connection, *from, column, seen, value))
        return;
  }
  if (vs_ok(call->context))
    vs_learner_add_observed(learner, &(vs_example){instance, positive, VS_WEIGHT_ONE, class});
}

static void learn_other_row(vs_call *call, vs_learner *learner, bool positive,
                            const vs_value *class) {
  vs_instance passed;
  vs_example example = {.positive = positive, .class = class};
  if (vs_read_sql_values(call->connection, call->scratch, call->arguments + 2, call->count - 2,
                         &passed) &&
      vs_bind_example(learner, passed, call->scratch, &example))
    vs_learner_add(learner, &example);
}

/* For a label that is missing, or that has just been refused. */
static void learn_unlabelled_row(vs_call *call, vs_learner *learner, bool rules) {
  learner->schema.skipped++;
  if (rules && !vs_ok(call->context))
    vs_add_to_error(call->context, ", or declare classes=on to learn every class");
}

VS_INLINE void learn_row(vs_call *call, vs_group *group, bool rules) {
  vs_value space = {0}, label;
  size_t size = 0;
  if (!learn_read_space(call, &space, &size)) return;
  learning *state = group->state;
  if (VS_RARELY(!state)) {
    group->state = state = learn_begin(call, &group->pool, &space, size, rules);
    if (!state) return;
  } else if (VS_RARELY(size != state->space_size || space.type != state->space.type ||
                       memcmp(space.text, state->space.text, space.size) != 0)) {
    vs_fail(call->context, "the space changes within one group; pass the same declaration or "
                           "model with every row, or GROUP BY it");
    return;
  }
  vs_read_sql(call->connection, call->arguments[1], &label);
  int positive = vs_learner_read_label(state->learner, &label);
  if (VS_RARELY(state->learner->family == &vs_classes_family))
    label = vs_field_verbatim(vs_field_from_sql(call->context, call->arguments[1]));
  size_t count = call->count - 2;
  if (VS_RARELY(positive < 0))
    learn_unlabelled_row(call, state->learner, rules);
  else if (count == state->plain_count && (count > 1 || !vs_may_be_packed(call->arguments[2])))
    learn_plain_row(call, state->learner, positive, &label);
  else
    learn_other_row(call, state->learner, positive, &label);
}

static void learn_step(vs_call *call, vs_group *group) {
  learn_row(call, group, false);
}

static void learn_rules_step(vs_call *call, vs_group *group) {
  learn_row(call, group, true);
}

static void learn_result(vs_call *call, vs_learner *learner) {
  vs_buffer blob = vs_buffer_in(call->scratch);
  if (learner && vs_learner_encode(learner, &blob)) vs_result_blob(call->result, &blob);
}

static void learn_finish(vs_call *call, vs_group *group) {
  learn_result(call, ((learning *)group->state)->learner);
}

/* The model that a `vs` table of this declaration would have for no examples. */
static void learn_space(vs_call *call) {
  const char *text = vs_read_sql_string(call->connection, call->arguments[0], "the declaration");
  if (!text) return;
  size_t size = (size_t)sqlite3_value_bytes(call->arguments[0]);
  vs_declaration declaration;
  vs_candidates candidates;
  if (vs_declaration_parse(call->scratch, text, size, VS_AS_TABLE, &declaration) &&
      vs_table_candidates(call->scratch, &declaration, &candidates))
    learn_result(call, vs_learner_new(call->scratch, &candidates.first));
}

static vs_learner *merge_into(vs_call *call, vs_pool *pool, vs_learner *learner,
                              sqlite3_value *from) {
  vs_model *model = vs_ok(call->context) ? vs_read_model(call->connection, from, NULL) : NULL;
  if (!model || learner) return !model || vs_learner_absorb(learner, model) ? learner : NULL;
  learner = vs_learner_continue(pool, model);
  if (learner) vs_learner_limit(learner, vs_longest_model(call->connection));
  return learner;
}

static void merge_step(vs_call *call, vs_group *group) {
  group->state = merge_into(call, &group->pool, group->state, call->arguments[0]);
}

static void merge_finish(vs_call *call, vs_group *group) {
  learn_result(call, group->state);
}

static void merge_pair(vs_call *call) {
  vs_learner *learner = merge_into(call, call->scratch, NULL, call->arguments[0]);
  learner = merge_into(call, call->scratch, learner, call->arguments[1]);
  if (vs_ok(call->context)) learn_result(call, learner);
}

int vs_register_learning(vs_connection *connection) {
  static const vs_function functions[] = {
      {"vs_learn", "space, label, value, ...", 3, VS_ANY_COUNT, .step = learn_step,
       .finish = learn_finish, .window = true},
      {"vs_learn_rules", "space, label, value, ...", 3, VS_ANY_COUNT, .step = learn_rules_step,
       .finish = learn_finish},
      {"vs_space", "declaration", 1, 1, .run = learn_space},
      {"vs_merge", "model) over rows, or as vs_merge(model, model", 2, 2, .run = merge_pair},
      {"vs_merge", "model", 1, 1, .overloaded = true, .step = merge_step, .finish = merge_finish,
       .window = true},
  };
  return vs_register_functions(connection, functions, VS_COUNT(functions));
}
