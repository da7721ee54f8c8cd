/* A model's answers for a bound instance, as SQL results. */
#ifndef VS_EXT_ANSWER_H
#define VS_EXT_ANSWER_H

#include "render/text/reason.h"
#include "values.h"

/* In the order of vs_classify's columns. */
typedef enum { VS_ANSWER_COVERS, VS_ANSWER_PREDICT, VS_ANSWER_VOTE, VS_ANSWER_REASON } vs_answer;

VS_INLINE void vs_result_answer(sqlite3_context *result, vs_model *model,
                                const vs_instance *instance, vs_answer answer, vs_pool *scratch) {
  if (answer == VS_ANSWER_COVERS) {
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
