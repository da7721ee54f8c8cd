#include "analysis/scores.h"

bool vs_scores_begin(vs_pool *pool, bool ranks, vs_scores *scores) {
  *scores = (vs_scores){pool, .class_count = 2, .ranks = ranks};
  scores->confusion = VS_NEW(pool, vs_wide, scores->class_count * scores->class_count);
  return scores->confusion != NULL;
}

static void scores_add(vs_wide *sum, int64_t weight) {
  *sum = vs_wide_add(*sum, vs_wide_of((double)weight));
}

static double scores_amount(vs_wide weight) {
  return vs_wide_ratio(weight, vs_wide_of(VS_WEIGHT_ONE));
}

/* A row that gets no vote, since a value could not be read, ranks with the surest noes. */
static void scores_add_vote(vs_scores *scores, double vote, const vs_example *example) {
  vs_value value = vs_real(isnan(vote) ? 0 : vote);
  size_t known = scores->votes.count;
  if (!VS_RESERVE(scores->pool, scores->vote_weights, scores->vote_capacity, known + 1)) return;
  uint32_t code = vs_dictionary_add(scores->pool, &scores->votes, &value);
  if (code == VS_ABSENT) return;
  if (code == known) memset(scores->vote_weights[code], 0, sizeof *scores->vote_weights);
  scores_add(&scores->vote_weights[code][example->positive], example->weight);
}

void vs_score(vs_scores *scores, vs_model *model, const vs_example *example) {
  const vs_instance *instance = &example->instance;
  size_t label = example->positive, predicted = vs_model_predict(model, instance) == VS_YES;
  scores_add(&scores->confusion[label * scores->class_count + predicted], example->weight);
  vs_verdict verdict = vs_model_covers(model, instance);
  if (verdict != VS_UNDECIDED) scores_add(&scores->decided, example->weight);
  if (verdict == (label ? VS_YES : VS_NO)) scores_add(&scores->decided_rightly, example->weight);
  if (scores->ranks) scores_add_vote(scores, vs_model_vote(model, instance), example);
}

/* The Mann-Whitney statistic, in which a tie is half a pair. */
bool vs_scores_end_model(vs_scores *scores) {
  if (!scores->votes.count) return vs_ok(scores->pool->context);
  const vs_value *ascending = vs_dictionary_sorted(scores->pool, &scores->votes);
  if (!ascending) return false;
  double noes = 0, yeses = 0;
  for (size_t i = 0; i < scores->votes.count && vs_work(scores->pool->context, 30); i++) {
    const vs_wide *tied = scores->vote_weights[vs_dictionary_find(&scores->votes, &ascending[i])];
    double tied_noes = scores_amount(tied[0]), tied_yeses = scores_amount(tied[1]);
    scores->concordant_pairs += tied_yeses * (noes + tied_noes / 2);
    noes += tied_noes;
    yeses += tied_yeses;
  }
  scores->pairs += noes * yeses;
  scores->votes = (vs_dictionary){0};
  return vs_ok(scores->pool->context);
}

static double scores_cell(const vs_scores *scores, size_t label, size_t predicted) {
  return scores_amount(scores->confusion[label * scores->class_count + predicted]);
}

/* The outcomes of one class against all others. */
typedef struct {
  double hits, alarms, misses, passes;
} scores_outcomes;

static scores_outcomes scores_for_class(const vs_scores *scores, size_t class) {
  scores_outcomes sums = {0};
  for (size_t label = 0; label < scores->class_count; label++)
    for (size_t predicted = 0; predicted < scores->class_count; predicted++) {
      double *sum = label == class ? (predicted == class ? &sums.hits : &sums.misses)
                                   : (predicted == class ? &sums.alarms : &sums.passes);
      *sum += scores_cell(scores, label, predicted);
    }
  return sums;
}

static double scores_share(double part, double whole) {
  return whole > 0 ? VS_MIN(part / whole, 1) : NAN;
}

/* One of the metrics that belong to a class. */
static double scores_class_metric(scores_outcomes of, vs_metric metric) {
  switch (metric) {
  case VS_TRUE_POSITIVES: return of.hits;
  case VS_FALSE_POSITIVES: return of.alarms;
  case VS_FALSE_NEGATIVES: return of.misses;
  case VS_TRUE_NEGATIVES: return of.passes;
  case VS_PRECISION: return scores_share(of.hits, of.hits + of.alarms);
  case VS_RECALL: return scores_share(of.hits, of.hits + of.misses);
  default: return scores_share(2 * of.hits, 2 * of.hits + of.alarms + of.misses);
  }
}

double vs_metric_of(const vs_scores *scores, vs_metric metric) {
  double all = 0, right = 0, commonest = 0, decided = scores_amount(scores->decided);
  for (size_t label = 0; label < scores->class_count; label++) {
    double labelled = 0;
    for (size_t predicted = 0; predicted < scores->class_count; predicted++)
      labelled += scores_cell(scores, label, predicted);
    all += labelled;
    right += scores_cell(scores, label, label);
    commonest = VS_MAX(commonest, labelled);
  }
  switch (metric) {
  case VS_ACCURACY: return scores_share(right, all);
  case VS_DECIDED: return scores_share(decided, all);
  case VS_DECIDED_ACCURACY: return scores_share(scores_amount(scores->decided_rightly), decided);
  case VS_BASELINE: return scores_share(commonest, all);
  case VS_AUC: return scores_share(scores->concordant_pairs, scores->pairs);
  default: return scores_class_metric(scores_for_class(scores, VS_YES), metric);
  }
}
