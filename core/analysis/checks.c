#include "analysis/checks.h"

#include "base/sort.h"
#include "data/evidence.h"
#include "families/questions.h"

/* Chosen with simulated users on concepts of one and two cases; half or twice either does about as
** well. The share of the rows that no rule covers, where a near miss has 1; and the number of a
** rule's positives that halves the shares of its own rows and bounds. */
#define CHECK_UNCOVERED_SHARE 2
#define CHECK_HALVING_POSITIVES 10

typedef enum : uint16_t {
  CHECK_COVERED,
  CHECK_NEW_VALUES,
  CHECK_NEAR_MISS,
  CHECK_LOW_BOUND,
  CHECK_HIGH_BOUND,
  CHECK_UNCOVERED,
} check_kind;

/* A row's place in one stratum, of which the first three members are the name. */
typedef struct {
  uint32_t rule;
  uint16_t test;
  check_kind kind;
  uint32_t row, seed;
  double distance; /* nearer rows are likelier to be drawn */
} check_entry;

struct vs_checks {
  vs_pool *pool;
  const vs_schema *schema;
  const vs_rule *rules;
  size_t rule_count;
  const uint64_t *positive_texts; /* or NULL */
  bool checks_bounds;             /* a version space has undecided rows at its bounds instead */
  check_entry *entries;
  size_t count, capacity;
};

vs_checks *vs_checks_new(vs_pool *pool, vs_model *model) {
  const vs_space_interface *space = model->family->space;
  vs_checks checks = {pool, &model->schema, .checks_bounds = !space};
  checks.rules = model->family->predictor.rules(model->learnt, pool, &checks.rule_count);
  if (space && space->positive_texts)
    checks.positive_texts = space->positive_texts(model->learnt, pool);
  return vs_ok(pool->context) ? vs_copy(pool, &checks, sizeof checks) : NULL;
}

static void checks_enter(vs_checks *checks, check_entry entry, check_kind kind, double distance) {
  entry.kind = kind;
  entry.distance = distance;
  if (VS_RESERVE(checks->pool, checks->entries, checks->capacity, checks->count + 1))
    checks->entries[checks->count++] = entry;
}

static void checks_enter_bounds(vs_checks *checks, check_entry entry, const vs_value *row) {
  const vs_test *test = &checks->rules[entry.rule].condition.children[entry.test].test;
  const vs_value *value = &row[test->feature];
  if (!checks->checks_bounds || !test->is_interval || value->type != VS_NUMBER ||
      isinf(value->number))
    return;
  if (test->low.value.type)
    checks_enter(checks, entry, CHECK_LOW_BOUND, fabs(value->number - test->low.value.number));
  if (test->high.value.type)
    checks_enter(checks, entry, CHECK_HIGH_BOUND, fabs(value->number - test->high.value.number));
}

static void checks_enter_covered(vs_checks *checks, check_entry entry, const vs_value *row) {
  checks_enter(checks, entry, CHECK_COVERED, 0);
  int new_values = 0;
  for (size_t c = 0; checks->positive_texts && c < checks->schema->width; c++)
    new_values += vs_has_bytes(&row[c]) && !(checks->positive_texts[c] & vs_text_bit(&row[c]));
  if (new_values) checks_enter(checks, entry, CHECK_NEW_VALUES, -new_values);
  for (size_t t = entry.test; t < checks->rules[entry.rule].condition.count; t++) {
    entry.test = (uint16_t)t;
    checks_enter_bounds(checks, entry, row);
  }
}

void vs_checks_add(vs_checks *checks, size_t number, const vs_value *row, const vs_value *id) {
  uint64_t examples = checks->schema->positives + checks->schema->negatives;
  check_entry entry = {.row = (uint32_t)number,
                       .seed = (uint32_t)vs_mix(vs_value_hash(id) + vs_mix(examples))};
  size_t before = checks->count;
  checks_enter(checks, entry, CHECK_UNCOVERED, 0);
  for (; entry.rule < checks->rule_count && vs_work(checks->pool->context, 30); entry.rule++) {
    const vs_predicate *rule = &checks->rules[entry.rule].condition;
    size_t failures = 0;
    entry.test = 0;
    for (size_t t = 0; t < rule->count && failures < 2; t++)
      if (!vs_test_holds(&rule->children[t].test, &row[rule->children[t].test.feature])) {
        failures++;
        entry.test = t;
      }
    if (failures == 1) {
      checks_enter(checks, entry, CHECK_NEAR_MISS, 0);
      checks_enter_bounds(checks, entry, row);
    } else if (!failures) {
      /* A covered row says nothing about the rules that miss it. */
      checks->count = before;
      checks_enter_covered(checks, entry, row);
      return;
    }
  }
}

static bool checks_same_stratum(const check_entry *a, const check_entry *b) {
  return !memcmp(a, b, offsetof(check_entry, row));
}

static int checks_order(const void *left, const void *right, const void *) {
  const check_entry *a = left, *b = right;
  int order = memcmp(a, b, offsetof(check_entry, row));
  return order ? order : VS_ORDER(a->distance, b->distance);
}

static double checks_share(const vs_checks *checks, const check_entry *entry) {
  if (entry->kind == CHECK_UNCOVERED) return CHECK_UNCOVERED_SHARE;
  if (entry->kind == CHECK_NEAR_MISS || entry->kind == CHECK_NEW_VALUES) return 1;
  const vs_rule *rule = &checks->rules[entry->rule];
  return 1 / (1 + VS_MAX(rule->positives, 0) / CHECK_HALVING_POSITIVES);
}

/* Divides the share of the stratum that starts at `at` among its rows, and returns its end. Of
** that, 1/k goes to the kth distance and those beyond it: the nearest rows get half, as bisection
** would have it, and a bound that is far off is still found out. */
static size_t checks_weigh_stratum(const vs_checks *checks, size_t at, double *weights) {
  const check_entry *entries = checks->entries, *first = &entries[at];
  double share = checks_share(checks, first);
  for (size_t rank = 1;; rank++) {
    size_t end = at + 1;
    while (end < checks->count && !checks_order(&entries[at], &entries[end], NULL)) end++;
    bool last = end == checks->count || !checks_same_stratum(first, &entries[end]);
    double weight = share / (double)rank / (last ? 1 : (double)rank + 1) / (double)(end - at);
    for (; at < end; at++) weights[entries[at].row] += weight;
    if (last) return end;
  }
}

const double *vs_checks_draw(vs_checks *checks, size_t count) {
  vs_context *context = checks->pool->context;
  double *weights = VS_NEW(checks->pool, double, count);
  double *priorities = VS_NEW(checks->pool, double, count);
  if (!weights || !priorities ||
      !vs_sort(context, checks->entries, checks->count, sizeof *checks->entries, checks_order,
               NULL))
    return NULL;
  for (size_t at = 0; at < checks->count;) at = checks_weigh_stratum(checks, at, weights);
  /* Each row waits for an exponential time at the rate of its weight (Efraimidis and Spirakis
  ** 2006). */
  for (size_t i = 0; i < checks->count && vs_work(context, 40); i++) {
    const check_entry *entry = &checks->entries[i];
    double wait = -vs_ln((entry->seed + 0.5) * 0x1p-32) / weights[entry->row];
    priorities[entry->row] = 1 / (1 + wait);
  }
  return priorities;
}
