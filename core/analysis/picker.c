#include "analysis/picker.h"

#include "families/questions.h"

/* A merit of zero or more is the minority of a vote. A check's is its priority plus one of
** these. */
enum { PICKER_DECIDED_CHECK = -2, PICKER_UNDECIDED_CHECK = -1 };

bool vs_picker_begin(vs_pool *pool, vs_model *model, bool check, vs_picker *picker) {
  *picker = (vs_picker){pool, model, check ? vs_checks_new(pool, model) : NULL};
  return vs_ok(pool->context);
}

bool vs_picker_offer(vs_picker *picker, const vs_instance *row, const vs_value *id) {
  vs_model *model = picker->model;
  const vs_space_interface *space = model->family->space;
  /* No label settles a row that is undecided because it cannot be read. */
  if (row->unreadable) return false;
  bool undecided = vs_model_covers(model, row) == VS_UNDECIDED;
  if (!(undecided || picker->checks) ||
      !VS_RESERVE(picker->pool, picker->picks, picker->capacity, picker->count + 1))
    return false;
  vs_pick *pick = &picker->picks[picker->count];
  *pick = (vs_pick){picker->count++, .vote = NAN};
  /* The votes of a rule set come from the same few rows as its rules, so it is checked
  ** throughout. */
  if (picker->checks && !(undecided && space)) {
    vs_checks_add(picker->checks, pick->row, row->values, id);
    pick->merit = undecided ? PICKER_UNDECIDED_CHECK : PICKER_DECIDED_CHECK;
  } else if (space && space->vote_bound) {
    double bound = space->vote_bound(model->learnt, row);
    pick->merit = VS_MIN(bound, 0.5);
  } else {
    pick->vote = vs_model_vote(model, row);
    pick->merit = vs_minority(pick->vote);
  }
  return true;
}

static bool picker_goes_before(const vs_pick *a, const vs_pick *b) {
  if (a->merit != b->merit) return a->merit > b->merit;
  return !isnan(a->vote) != !isnan(b->vote) ? isnan(b->vote) : a->row < b->row;
}

static void picker_sift_down(vs_picker *picker, size_t at) {
  vs_pick *picks = picker->picks, sinking = picks[at];
  for (size_t child; (child = 2 * at + 1) < picker->waiting; at = child) {
    child += child + 1 < picker->waiting && picker_goes_before(&picks[child + 1], &picks[child]);
    if (!picker_goes_before(&picks[child], &sinking)) break;
    picks[at] = picks[child];
  }
  picks[at] = sinking;
}

void vs_picker_finish(vs_picker *picker) {
  const double *priorities = picker->checks ? vs_checks_draw(picker->checks, picker->count) : NULL;
  for (size_t row = 0; priorities && row < picker->count; row++)
    picker->picks[row].merit += priorities[row];
  picker->waiting = picker->count;
  for (size_t at = picker->count / 2; at-- && vs_work(picker->pool->context, 20);)
    picker_sift_down(picker, at);
}

vs_pick vs_picker_nth(vs_picker *picker, size_t nth, vs_row_vote vote_of, void *state) {
  size_t place = picker->count - 1 - nth;
  if (place >= picker->waiting) return picker->picks[place];
  vs_pick *top = picker->picks;
  while (isnan(top->vote) && vs_work(picker->pool->context, 300)) {
    top->vote = vote_of(state, top->row);
    if (top->merit >= 0) top->merit = vs_minority(top->vote);
    picker_sift_down(picker, 0);
  }
  vs_pick best = *top;
  *top = picker->picks[--picker->waiting];
  picker->picks[place] = best;
  picker_sift_down(picker, 0);
  return best;
}
