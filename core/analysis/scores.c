#include "analysis/scores.h"

#include "base/sort.h"
#include "model/classes.h"

/* The sums of a class. */
enum { SCORES_LABELLED, SCORES_PREDICTED, SCORES_HITS };

/* A cell's key is its label's code times this, plus its prediction's. */
#define SCORES_STRIDE ((int64_t)1 << 31)

/* The entry of a key, which is new if need be and lasts until the next is. NULL on failure. */
static struct vs_score_sums *scores_entry(vs_pool *pool, vs_score_table *table, vs_value key) {
  size_t known = table->keys.count;
  if (!VS_RESERVE(pool, table->entries, table->capacity, known + 1)) return NULL;
  uint32_t code = vs_dictionary_add(pool, &table->keys, &key);
  if (code == VS_ABSENT) return NULL;
  if (code == known) table->entries[code] = (struct vs_score_sums){0};
  return &table->entries[code];
}

/* The code of a class, which may be missing. */
static size_t scores_class(vs_scores *scores, vs_value name) {
  struct vs_score_sums *entry =
      scores_entry(scores->pool, &scores->classes, vs_class_key(name, scores->scratch));
  if (scores->scratch->used) vs_pool_reset(scores->scratch);
  if (!entry) return 0;
  if (!entry->name.type || vs_value_compare(&name, &entry->name) < 0)
    entry->name = vs_value_keep(scores->pool, name);
  return (size_t)(entry - scores->classes.entries);
}

bool vs_scores_begin(vs_pool *pool, const vs_model *model, bool ranks, vs_scores *scores) {
  *scores = (vs_scores){pool, vs_subpool(pool), vs_model_classes(model), ranks};
  for (int label = 0; scores->scratch && !scores->of_classes && label < 2; label++)
    scores_class(scores, vs_integer(label));
  return vs_ok(pool->context);
}

static void scores_add(vs_wide *sum, int64_t weight) {
  *sum = vs_wide_add(*sum, vs_wide_of((double)weight));
}

static double scores_amount(vs_wide weight) {
  return vs_wide_ratio(weight, vs_wide_of(VS_WEIGHT_ONE));
}

static void scores_count(vs_scores *scores, size_t label, size_t predicted, bool decided,
                         int64_t weight) {
  struct vs_score_sums *cell =
      scores_entry(scores->pool, &scores->confusion,
                   vs_integer((int64_t)label * SCORES_STRIDE + (int64_t)predicted));
  if (!cell || !vs_ok(scores->pool->context)) return;
  struct vs_score_sums *classes = scores->classes.entries;
  scores_add(cell->sums, weight);
  scores_add(&classes[label].sums[SCORES_LABELLED], weight);
  scores_add(&classes[predicted].sums[SCORES_PREDICTED], weight);
  if (label == predicted) scores_add(&classes[label].sums[SCORES_HITS], weight);
  if (decided) scores_add(&scores->decided, weight);
}

static void scores_count_class(vs_scores *scores, vs_classes_concept *learnt,
                               const vs_example *example) {
  const vs_list_rule *rule = vs_classes_answer(learnt, &example->instance, VS_ASK_CLASS);
  bool decided = vs_classes_answer(learnt, &example->instance, VS_ASK_VERDICT);
  size_t label = scores_class(scores, *example->class);
  size_t predicted = scores_class(scores, rule ? learnt->classes[rule->predicts] : vs_missing());
  scores_count(scores, label, predicted, decided, example->weight);
  if (decided && label == predicted) scores_add(&scores->decided_rightly, example->weight);
}

void vs_score(vs_scores *scores, vs_model *model, const vs_example *example) {
  if (scores->of_classes) {
    scores_count_class(scores, model->learnt, example);
    return;
  }
  const vs_instance *instance = &example->instance;
  const bool label = example->positive;
  vs_verdict verdict = vs_model_covers(model, instance);
  scores_count(scores, label, vs_model_predict(model, instance) == VS_YES, verdict != VS_UNDECIDED,
               example->weight);
  if (verdict == (label ? VS_YES : VS_NO)) scores_add(&scores->decided_rightly, example->weight);
  if (!scores->ranks) return;
  /* A row that gets no vote, since a value could not be read, ranks with the surest noes. */
  double vote = vs_model_vote(model, instance);
  struct vs_score_sums *tied =
      scores_entry(scores->pool, &scores->votes, vs_real(isnan(vote) ? 0 : vote));
  if (tied) scores_add(&tied->sums[label], example->weight);
}

static const vs_wide *scores_sums(const vs_score_table *table, const vs_value *key) {
  return table->entries[vs_dictionary_find(&table->keys, key)].sums;
}

/* The Mann-Whitney statistic, in which a tie is half a pair. */
bool vs_scores_end_model(vs_scores *scores) {
  vs_dictionary *votes = &scores->votes.keys;
  if (!votes->count) return vs_ok(scores->pool->context);
  const vs_value *ascending = vs_dictionary_sorted(scores->pool, votes);
  if (!ascending) return false;
  double noes = 0, yeses = 0;
  for (size_t i = 0; i < votes->count && vs_work(scores->pool->context, 30); i++) {
    const vs_wide *tied = scores_sums(&scores->votes, &ascending[i]);
    double tied_noes = scores_amount(tied[0]), tied_yeses = scores_amount(tied[1]);
    scores->concordant_pairs += tied_yeses * (noes + tied_noes / 2);
    noes += tied_noes;
    yeses += tied_yeses;
  }
  scores->pairs += noes * yeses;
  *votes = (vs_dictionary){0};
  return vs_ok(scores->pool->context);
}

static double scores_share(double part, double whole) {
  return whole > 0 ? VS_MIN(part / whole, 1) : NAN;
}

/* One of the metrics that belong to a class, given its sums and the weight of all rows. */
static double scores_class_metric(const vs_wide *sums, vs_wide all, vs_metric metric) {
  vs_wide false_alarms = vs_wide_subtract(sums[SCORES_PREDICTED], sums[SCORES_HITS]);
  double hits = scores_amount(sums[SCORES_HITS]), alarms = scores_amount(false_alarms);
  double misses = scores_amount(vs_wide_subtract(sums[SCORES_LABELLED], sums[SCORES_HITS]));
  switch (metric) {
  case VS_TRUE_POSITIVES: return hits;
  case VS_FALSE_POSITIVES: return alarms;
  case VS_FALSE_NEGATIVES: return misses;
  case VS_TRUE_NEGATIVES:
    return scores_amount(vs_wide_subtract(all, vs_wide_add(sums[SCORES_LABELLED], false_alarms)));
  case VS_PRECISION: return scores_share(hits, hits + alarms);
  case VS_RECALL: return scores_share(hits, hits + misses);
  default: return scores_share(2 * hits, 2 * hits + alarms + misses);
  }
}

static double scores_macro_average(const vs_scores *scores, vs_wide all, vs_metric metric) {
  const vs_dictionary *keys = &scores->classes.keys;
  const vs_value *ascending = vs_dictionary_sorted(scores->scratch, keys);
  double sum = 0, count = 0;
  for (size_t i = 0; ascending && i < keys->count && vs_work(scores->pool->context, 50); i++) {
    const vs_wide *sums = scores_sums(&scores->classes, &ascending[i]);
    if (!ascending[i].type || isnan(scores_class_metric(sums, all, VS_F1))) continue;
    sum += fmax(scores_class_metric(sums, all, metric), 0);
    count++;
  }
  vs_pool_clear(scores->scratch);
  return scores_share(sum, count);
}

double vs_metric_of(const vs_scores *scores, vs_metric metric) {
  vs_wide weight = {0}, right = {0};
  double commonest = 0, decided = scores_amount(scores->decided);
  for (size_t c = 0; c < scores->classes.keys.count; c++) {
    const vs_wide *sums = scores->classes.entries[c].sums;
    weight = vs_wide_add(weight, sums[SCORES_LABELLED]);
    right = vs_wide_add(right, sums[SCORES_HITS]);
    commonest = fmax(commonest, scores_amount(sums[SCORES_LABELLED]));
  }
  double all = scores_amount(weight);
  switch (metric) {
  case VS_ACCURACY: return scores_share(scores_amount(right), all);
  case VS_DECIDED: return scores_share(decided, all);
  case VS_DECIDED_ACCURACY: return scores_share(scores_amount(scores->decided_rightly), decided);
  case VS_BASELINE: return scores_share(commonest, all);
  case VS_AUC: return scores_share(scores->concordant_pairs, scores->pairs);
  default: break;
  }
  if (!scores->of_classes)
    return scores_class_metric(scores->classes.entries[VS_YES].sums, weight, metric);
  return metric < VS_ACCURACY ? NAN : scores_macro_average(scores, weight, metric);
}

static int scores_by_names(const void *left, const void *right, const void *unused) {
  const vs_confusion_cell *a = left, *b = right;
  (void)unused;
  return a->label != b->label ? vs_value_compare(a->label, b->label)
                              : vs_value_compare(a->predicted, b->predicted);
}

vs_confusion_cell *vs_confusion_cells(const vs_scores *scores, vs_pool *pool, size_t *count) {
  const vs_score_table *confusion = &scores->confusion;
  const struct vs_score_sums *classes = scores->classes.entries;
  vs_confusion_cell *cells = VS_NEW(pool, vs_confusion_cell, confusion->keys.count);
  *count = 0;
  for (size_t i = 0; cells && i < confusion->keys.count; i++) {
    int64_t key = 0;
    vs_value_integer(&confusion->keys.values[i], &key);
    cells[*count] =
        (vs_confusion_cell){&classes[key / SCORES_STRIDE].name, &classes[key % SCORES_STRIDE].name,
                            scores_amount(confusion->entries[i].sums[0])};
    *count += cells[*count].rows > 0;
  }
  return cells && vs_sort(pool->context, cells, *count, sizeof *cells, scores_by_names, NULL)
             ? cells
             : NULL;
}
