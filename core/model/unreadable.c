/* The answers for a row with values that could not be read. Such a value might have been anything,
** so an answer is given only if it is the same whichever way the tests on that value go. */
#include "model/model.h"

/* Whether a form holds: 1, 0, or -1 if that is unknown or on failure. */
static int unreadable_truth(vs_model *model, vs_form form, const vs_instance *row) {
  if (!model->forms[form]) {
    vs_predicate made = model->family->predictor.predicate(model->learnt, &model->pool, form);
    if (!vs_ok(model->pool.context)) return -1;
    model->forms[form] = vs_copy(&model->pool, &made, sizeof made);
  }
  return model->forms[form] ? vs_predicate_truth(model->forms[form], row->values, row->unreadable)
                            : -1;
}

vs_verdict vs_predict_unreadable(vs_model *model, const vs_instance *row) {
  int truth = unreadable_truth(model, VS_FORM_RULE, row);
  return truth < 0 ? VS_UNDECIDED : truth ? VS_YES : VS_NO;
}

vs_verdict vs_covers_unreadable(vs_model *model, const vs_instance *row) {
  int yes = unreadable_truth(model, VS_FORM_YES, row);
  if (yes) return yes > 0 ? VS_YES : VS_UNDECIDED;
  return unreadable_truth(model, VS_FORM_NO, row) > 0 ? VS_NO : VS_UNDECIDED;
}

double vs_vote_unreadable(vs_model *model, const vs_instance *row) {
  /* In a version space the vote is the same for all rows that have one certain verdict. */
  bool settled = model->family->space && vs_covers_unreadable(model, row) != VS_UNDECIDED;
  return settled ? model->family->predictor.vote(model->learnt, row) : NAN;
}
