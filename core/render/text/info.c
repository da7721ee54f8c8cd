#include "render/text/info.h"

#include "base/utf8.h"
#include <inttypes.h>

#include "data/leaks.h"
#include "language/numeral.h"
#include "model/classes.h"
#include "render/text/classes.h"
#include "render/text/json.h"
#include "render/text/notes.h"
#include "render/text/wording.h"

static void info_string(vs_buffer *buffer, const char *key, const char *text) {
  vs_json_next(buffer, key);
  vs_json_string(buffer, text);
}

static void info_count(vs_buffer *buffer, const char *key, uint64_t count) {
  vs_json_next(buffer, key);
  vs_putf(buffer, "%" PRIu64, count);
}

static void info_fact(vs_buffer *buffer, const vs_fact *fact) {
  vs_json_next(buffer, fact->key);
  if (isnan(fact->number))
    vs_put(buffer, "null");
  else if (fact->type == VS_FACT_FLAG)
    vs_put(buffer, fact->number != 0 ? "true" : "false");
  else
    vs_put_real(buffer, fact->number);
}

static void info_size(vs_buffer *buffer, vs_size size, bool with_certainty) {
  bool defined = size.certainty != VS_SIZE_UNDEFINED;
  int64_t integer;
  if (vs_size_integer(size, &integer))
    info_count(buffer, "size", (uint64_t)integer);
  else
    info_fact(buffer, &(vs_fact){.key = "size", .number = defined ? (double)size.count : NAN});
  if (!with_certainty) return;
  double estimated = size.certainty == VS_SIZE_ESTIMATED;
  info_fact(buffer, &(vs_fact){.key = "size_estimated",
                               .type = VS_FACT_FLAG,
                               .number = defined ? estimated : NAN});
}

static void info_factors(vs_buffer *buffer, const vs_model *model) {
  const vs_space_interface *space = model->family->space;
  if (!space || !space->column_groups || model->collapse) return;
  size_t count = 0;
  const vs_column_group *groups = space->column_groups(model->learnt, buffer->pool, &count);
  if (!groups) return;
  vs_json_next(buffer, "factors");
  vs_put(buffer, "[");
  for (const vs_column_group *group = groups; group < groups + count; group++) {
    vs_json_next(buffer, NULL);
    vs_put(buffer, "{\"columns\":[");
    for (size_t i = 0; i < group->count; i++)
      info_string(buffer, NULL, model->columns[group->columns[i]].name);
    vs_put(buffer, "]");
    info_size(buffer, group->size, group->size.certainty == VS_SIZE_ESTIMATED);
    vs_put(buffer, "}");
  }
  vs_put(buffer, "]");
}

static void info_facts(vs_buffer *buffer, const vs_model *model) {
  vs_fact facts[VS_MAX_FACTS] = {0};
  size_t count = model->family->predictor.facts(model->learnt, buffer->pool, facts);
  for (const vs_fact *fact = facts; fact < facts + count && vs_ok(buffer->pool->context); fact++) {
    if (fact->type == VS_FACT_PREDICATE) {
      vs_buffer words = vs_buffer_in(buffer->pool);
      vs_say_predicate(&words, &model->schema, &fact->predicate);
      info_string(buffer, fact->key, vs_buffer_text(&words));
    } else {
      info_fact(buffer, fact);
    }
  }
}

static void info_classes(vs_buffer *buffer, const vs_classes_concept *learnt) {
  const vs_decision_list *list = &learnt->list;
  vs_json_next(buffer, "classes");
  vs_put(buffer, "[");
  for (size_t c = 0; c < learnt->class_count; c++) {
    vs_json_next(buffer, NULL);
    vs_json_value(buffer, &learnt->classes[c]);
  }
  vs_put(buffer, "]");
  vs_json_next(buffer, "class_rows");
  vs_json_by_class(buffer, learnt, learnt->totals);
  if (!list->rule_count) return;
  vs_json_next(buffer, "otherwise");
  vs_json_value(buffer, &learnt->classes[list->rules[list->rule_count - 1].predicts]);
}

static void info_columns(vs_buffer *buffer, const vs_model *model) {
  vs_json_next(buffer, "columns");
  vs_put(buffer, "[");
  for (size_t c = 0; c < model->schema.width; c++) {
    if (vs_is_computed(&model->columns[c])) continue;
    vs_json_next(buffer, NULL);
    vs_put(buffer, "{");
    info_string(buffer, "name", model->columns[c].name);
    info_string(buffer, "kind", vs_kind_name(vs_schema_kind(&model->schema, c)));
    vs_json_next(buffer, "tested");
    vs_put(buffer, model->readings[VS_FOR_VOTE].tested[c] ? "true}" : "false}");
  }
  vs_put(buffer, "]");
}

/* The notes of one role, a line each. */
static void info_notes(vs_buffer *buffer, const char *key, const vs_note *notes, size_t count,
                       vs_note_role role) {
  vs_buffer text = vs_buffer_in(buffer->pool);
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 500); i++) {
    if (vs_role_of_note(&notes[i]) != role) continue;
    if (text.size) vs_put(&text, "\n");
    vs_say_note(&text, &notes[i]);
  }
  info_string(buffer, key, vs_buffer_text(&text));
}

static void info_label(vs_buffer *buffer, const vs_label *label) {
  char room[VS_DATE_SIZE];
  vs_value shown = label->value;
  info_string(buffer, "label", label->column);
  if (label->comparison) {
    info_string(buffer, "comparison", vs_comparison_sign(label->comparison));
    shown = vs_column_shown(label->reading.columns, &label->value, room);
  }
  vs_json_next(buffer, "positive");
  vs_json_value(buffer, &shown);
}

static void info_leaks(vs_buffer *buffer, const vs_notes *notes) {
  vs_json_next(buffer, "suspected_leaks");
  vs_put(buffer, "[");
  for (size_t i = 0; i < notes->count; i++)
    if (vs_is_leak(&notes->items[i])) info_string(buffer, NULL, notes->items[i].column);
  vs_put(buffer, "]");
}

static void info_provenance(vs_buffer *buffer, const vs_model *model) {
  const vs_provenance *provenance = &model->provenance;
  const vs_notes all = vs_model_notes(model, buffer->pool), *notes = &all;
  if (provenance->label.column) {
    info_label(buffer, &provenance->label);
    info_notes(buffer, "choice", &provenance->choice, 1, vs_role_of_note(&provenance->choice));
    info_notes(buffer, "notes", notes->items, notes->count, VS_REMARK);
  }
  bool examined = provenance->label.column || vs_model_summary(model).findings;
  if (examined && model->format > 1) info_leaks(buffer, notes);
  vs_json_next(buffer, "left_out");
  vs_put(buffer, "[");
  for (size_t i = 0; i < notes->count && vs_work(buffer->pool->context, 500); i++) {
    const vs_note *note = &notes->items[i];
    if (vs_role_of_note(note) != VS_LEFT_OUT) continue;
    vs_json_next(buffer, NULL);
    vs_put(buffer, "{");
    info_string(buffer, "name", note->column ? note->column : "");
    info_notes(buffer, "reason", note, 1, VS_LEFT_OUT);
    vs_put(buffer, "}");
  }
  vs_put(buffer, "]");
}

void vs_put_info(vs_buffer *buffer, vs_model *model) {
  const vs_schema *schema = &model->schema;
  vs_put(buffer, "{");
  info_string(buffer, "family", model->family->name);
  info_string(buffer, "status", vs_status_name(vs_model_status(model)));
  if (model->collapse) info_string(buffer, "collapse", model->collapse);
  info_count(buffer, "examples", schema->positives + schema->negatives);
  if (vs_model_classes(model)) {
    info_classes(buffer, model->learnt);
  } else {
    info_count(buffer, "positives", schema->positives);
    info_count(buffer, "negatives", schema->negatives);
  }
  info_count(buffer, "skipped", schema->skipped);
  info_size(buffer, vs_model_size(model), true);
  info_factors(buffer, model);
  info_facts(buffer, model);
  info_columns(buffer, model);
  info_provenance(buffer, model);
  vs_buffer declaration = vs_buffer_in(buffer->pool);
  vs_put_declaration(&declaration, &schema->declaration, VS_AS_TYPED);
  vs_json_next(buffer, "declaration");
  vs_json_text(buffer, vs_buffer_text(&declaration), declaration.size);
  info_count(buffer, "format", model->format);
  info_count(buffer, "bytes", model->size);
  vs_put(buffer, "}");
  vs_make_utf8(buffer);
}
