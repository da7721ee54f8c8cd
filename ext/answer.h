/* A model's answers for a bound instance, as SQL results. */
#ifndef VS_EXT_ANSWER_H
#define VS_EXT_ANSWER_H

#include "model/classes.h"
#include "render/text/reason.h"
#include "values.h"

/* In the order of vs_classify's columns. */
typedef enum { VS_ANSWER_COVERS, VS_ANSWER_PREDICT, VS_ANSWER_VOTE, VS_ANSWER_REASON } vs_answer;

VS_INLINE void vs_result_class(sqlite3_context *result, vs_classes_concept *learnt,
                               const vs_instance *instance, vs_answer answer) {
  const vs_list_rule *rule = vs_classes_answer(learnt, instance,
                                               answer == VS_ANSWER_COVERS    ? VS_ASK_VERDICT
                                               : answer == VS_ANSWER_PREDICT ? VS_ASK_CLASS
                                                                             : VS_ASK_VOTES);
  if (!rule)
    sqlite3_result_null(result);
  else if (answer == VS_ANSWER_VOTE)
    sqlite3_result_double(result, rule->vote);
  else
    vs_result_value(result, &learnt->classes[rule->predicts]);
}

VS_INLINE void vs_result_answer(sqlite3_context *result, vs_model *model,
                                const vs_instance *instance, vs_answer answer, vs_pool *scratch) {
  if (VS_RARELY(vs_model_classes(model)) && answer != VS_ANSWER_REASON) {
    vs_result_class(result, model->learnt, instance, answer);
  } else if (answer == VS_ANSWER_COVERS) {
    vs_result_verdict(result, vs_model_covers(model, instance));
  } else if (answer == VS_ANSWER_PREDICT) {
    vs_result_verdict(result, vs_model_predict(model, instance));
  } else if (answer == VS_ANSWER_VOTE) {
    sqlite3_result_double(result, vs_model_vote(model, instance)); /* NaN becomes NULL */
  } else {
    vs_buffer reason = vs_buffer_in(scratch);
    vs_say_reason(&reason, model, instance);
    vs_result_text(result, &reason);
  }
}

#endif
