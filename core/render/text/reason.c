#include "render/text/reason.h"

#include "base/utf8.h"
#include "language/literal.h"
#include "model/classes.h"
#include "render/text/statement.h"

/* Whether a feature is unknown only because one of its inputs is. */
static bool unreadable_is_inherited(const vs_column *feature, const vs_instance *row) {
  const vs_derivation *derivation = feature->derivation;
  for (size_t i = 0; derivation && i < vs_operation_arity(derivation->operation); i++)
    if (row->unreadable[derivation->inputs[i]].type) return true;
  return false;
}

/* Whether a feature is unknown, and more than the vote could depend on it. */
static bool unreadable_matters(const vs_model *model, const vs_instance *row, size_t feature) {
  return row->unreadable[feature].type && model->readings[VS_FOR_VERDICT].tested[feature];
}

static bool unreadable_any_matters(const vs_model *model, const vs_instance *row) {
  for (size_t f = 0; row->unreadable && f < model->schema.width; f++)
    if (unreadable_matters(model, row, f)) return true;
  return false;
}

static const char *unreadable_expected(vs_kind kind) {
  switch (kind) {
  case VS_RANGE: return "a number";
  case VS_DATE: return "a date";
  case VS_TIME: return "a time of day";
  case VS_FREE_TEXT: return "text";
  case VS_JSON: return "a JSON object";
  default: return "a value of its kind";
  }
}

/* These two say the verdict, and return whether there is one. */
static bool unreadable_say_class(vs_buffer *buffer, vs_classes_concept *learnt,
                                 const vs_instance *row) {
  const vs_list_rule *rule = vs_classes_answer(learnt, row, VS_ASK_CLASS);
  bool sure = vs_classes_answer(learnt, row, VS_ASK_VERDICT);
  if (rule)
    vs_putf(buffer, sure ? "It is %s, although " : "Undecided, leaning to %s, because ",
            vs_quote(buffer->pool->context, &learnt->classes[rule->predicts]).text);
  else
    vs_put(buffer, "Undecided, because ");
  return sure;
}

static bool unreadable_say_verdict(vs_buffer *buffer, vs_model *model, const vs_instance *row) {
  static const char *const certain[] = {"No, although ", "Yes, although "};
  static const char *const undecided[] = {"Undecided, leaning to no, because ",
                                          "Undecided, leaning to yes, because ",
                                          "Undecided, because "};
  vs_verdict verdict = vs_model_covers(model, row);
  vs_put(buffer,
         verdict == VS_UNDECIDED ? undecided[vs_model_predict(model, row)] : certain[verdict]);
  return verdict != VS_UNDECIDED;
}

static void unreadable_say(vs_buffer *buffer, vs_model *model, const vs_instance *row) {
  bool decided = vs_model_classes(model) ? unreadable_say_class(buffer, model->learnt, row)
                                         : unreadable_say_verdict(buffer, model, row);
  for (size_t f = 0, said = 0; f < model->schema.width; f++) {
    const vs_column *feature = &model->columns[f];
    if (!unreadable_matters(model, row, f) || unreadable_is_inherited(feature, row)) continue;
    if (said++) vs_put(buffer, ", and ");
    vs_put_name(buffer, feature->name);
    vs_putf(buffer, " holds %s, which cannot be read as %s",
            vs_quote(buffer->pool->context, &row->unreadable[f]).text,
            unreadable_expected(feature->kind));
  }
  vs_put(buffer, decided ? "; the other values settle the answer." : ".");
}

void vs_say_reason(vs_buffer *buffer, vs_model *model, const vs_instance *instance) {
  if (unreadable_any_matters(model, instance)) {
    unreadable_say(buffer, model, instance);
  } else {
    vs_statement reason = {buffer->pool};
    model->family->predictor.explain(model->learnt, instance, &reason);
    vs_say_statement(buffer, &reason, (vs_note_subject){&model->schema, instance->values});
    vs_put(buffer, ".");
  }
  vs_make_printable(buffer);
}
