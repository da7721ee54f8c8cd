#include "data/derive/screen.h"

#include "base/radix.h"
#include "data/evidence.h"

/* A number is cut at its median and at its outer tenths, where a mean is most easily moved. */
static bool screen_band(const vs_deriver *deriver, uint8_t *classes) {
  static const size_t tenths[] = {1, 5, 9};
  const size_t count = deriver->examples->count;
  const double *answers = deriver->target->answers;
  vs_keyed *sorted = vs_resize(deriver->scratch, NULL, 2 * count, sizeof *sorted);
  if (!sorted) return false;
  vs_keyed *spare = sorted + count;
  for (size_t row = 0; row < count; row++)
    sorted[row] = (vs_keyed){vs_real_key(vs_load_u64(&answers[row])), row};
  vs_radix_sort(deriver->pool->context, &sorted, &spare, count);
  for (size_t i = 0; i < VS_COUNT(tenths); i++) {
    double cut = answers[sorted[count * tenths[i] / 10].index];
    bool greatest = cut == answers[sorted[count - 1].index];
    for (size_t row = 0; row < count; row++)
      classes[row] += greatest ? answers[row] >= cut : answers[row] > cut;
  }
  return vs_ok(deriver->pool->context);
}

/* Where classes are many, several share a number. That still tells most of them apart. */
static uint8_t *screen_classes(const vs_deriver *deriver) {
  const vs_examples *examples = deriver->examples;
  const vs_target *target = deriver->target;
  uint8_t *classes = VS_NEW(deriver->scratch, uint8_t, examples->count);
  if (!classes) return NULL;
  if (target && target->kind == VS_TARGET_NUMBER)
    return screen_band(deriver, classes) ? classes : NULL;
  for (size_t row = 0; row < examples->count; row++)
    classes[row] = target ? (uint8_t)((size_t)target->answers[row] % VS_SCREEN_CLASSES)
                          : examples->positive[row];
  return classes;
}

/* Mixes one column's values into the hash of each row. */
static void screen_hash_column(const vs_deriver *deriver, const vs_example_column *column,
                               uint64_t *hashes) {
  const vs_dictionary *dictionary = &column->dictionary;
  uint64_t *by_code = VS_NEW(deriver->scratch, uint64_t, dictionary->count);
  for (size_t code = 0; code < dictionary->count && vs_work(deriver->pool->context, 30); code++)
    by_code[code] =
        vs_value_key(&dictionary->values[code]) + vs_dictionary_shape(&dictionary->values[code]);
  if (!vs_work(deriver->pool->context, deriver->examples->count)) return;
  const vs_cell *cells = column->cells;
  for (size_t row = 0, count = deriver->examples->count; row < count; row++) {
    uint64_t sum =
        hashes[row] + (vs_cell_is_coded(cells[row]) ? by_code[(uint32_t)cells[row]] : cells[row]);
    hashes[row] = (sum ^ sum >> 32) * 0x9e3779b97f4a7c15U;
  }
}

/* A sum of weights that is exact, so that their order cannot show. */
typedef struct {
  uint64_t rows, fraction;
} screen_sum;

static void screen_add(screen_sum *sum, const vs_examples *examples, size_t example) {
  uint64_t weight = examples->weighted ? (uint64_t)examples->weights[example] : VS_WEIGHT_ONE;
  sum->rows += weight / VS_WEIGHT_ONE;
  sum->fraction += weight % VS_WEIGHT_ONE;
}

static double screen_rows_in(screen_sum sum) {
  return (double)sum.rows + (double)sum.fraction / VS_WEIGHT_ONE;
}

/* The scale of a weight that is no count means nothing, so its mean is taken as one row. */
static double screen_unit(const vs_deriver *deriver) {
  const vs_examples *examples = deriver->examples;
  if (!examples->weighted || deriver->schema->declaration.weight->counts_rows) return 1;
  screen_sum all = {0};
  for (size_t row = 0; row < examples->count; row++) screen_add(&all, examples, row);
  return screen_rows_in(all) / (double)examples->count;
}

typedef struct {
  const vs_deriver *deriver;
  const uint8_t *classes;
  uint64_t *hashes;                     /* by example; equal ones share theirs */
  size_t quota;                         /* of each class */
  uint64_t ceilings[VS_SCREEN_CLASSES]; /* only hashes up to these are sorted */
} screen_job;

/* Fills the screen, and returns whether higher ceilings would have changed nothing. */
static bool screen_fill(const screen_job *job, vs_screen *screen) {
  const vs_examples *examples = job->deriver->examples;
  vs_keyed *sorted = vs_resize(job->deriver->scratch, NULL, 2 * examples->count, sizeof *sorted);
  size_t count = 0, taken[VS_SCREEN_CLASSES] = {0};
  if (!sorted) return true;
  for (size_t row = 0; row < examples->count; row++)
    if (job->hashes[row] <= job->ceilings[job->classes[row]])
      sorted[count++] = (vs_keyed){job->hashes[row], row};
  vs_keyed *spare = sorted + count;
  vs_radix_sort(job->deriver->pool->context, &sorted, &spare, count);
  const double unit = screen_unit(job->deriver);
  screen->count = 0;
  for (size_t start = 0, end = 0; start < count; start = end) {
    size_t example = sorted[start].index, class = job->classes[example];
    screen_sum alike = {0};
    for (; end < count && sorted[end].key == sorted[start].key; end++)
      screen_add(&alike, examples, sorted[end].index);
    if (screen_rows_in(alike) == 0 || taken[class] == job->quota) continue;
    screen->rows[screen->count++] = (vs_screen_row){example, screen_rows_in(alike) / unit, class};
    taken[class]++;
  }
  for (size_t k = 0; k < screen->class_count; k++)
    if (taken[k] < job->quota && job->ceilings[k] < UINT64_MAX) return false;
  return true;
}

bool vs_screen_draw(const vs_deriver *deriver, size_t most, vs_screen *screen) {
  const size_t count = deriver->examples->count;
  *screen = (vs_screen){0};
  if (deriver->target && deriver->target->kind == VS_TARGET_NONE) return true;
  screen_job job = {deriver, screen_classes(deriver), VS_NEW(deriver->scratch, uint64_t, count)};
  screen->rows = VS_NEW(deriver->scratch, vs_screen_row, VS_MIN(most, count));
  if (!job.classes || !job.hashes || !screen->rows) return false;
  size_t sizes[VS_SCREEN_CLASSES] = {0};
  for (size_t row = 0; row < count; row++) sizes[job.classes[row]]++;
  for (size_t c = 0; c < vs_input_count(deriver->schema); c++)
    screen_hash_column(deriver, &deriver->examples->columns[c], job.hashes);
  for (size_t row = 0; row < count; row++)
    job.hashes[row] = vs_mix(job.hashes[row] + job.classes[row]);
  for (size_t k = 0; k < VS_SCREEN_CLASSES; k++)
    if (sizes[k]) screen->class_count = k + 1;
  job.quota = most / screen->class_count;
  /* Sorting a quarter more than the quota will do, unless many rows are equal. */
  for (size_t k = 0; k < screen->class_count; k++)
    job.ceilings[k] = UINT64_MAX / VS_MAX(sizes[k] / (job.quota + job.quota / 4), 1U);
  if (!screen_fill(&job, screen)) {
    memset(job.ceilings, 0xff, sizeof job.ceilings);
    screen_fill(&job, screen);
  }
  return vs_ok(deriver->pool->context);
}

double vs_screen_total(const vs_screen *screen, const vs_class_weights *weights) {
  double total = 0;
  for (size_t k = 0; k < screen->class_count; k++) total += weights->of[k];
  return total;
}

double vs_screen_entropy(const vs_screen *screen, const vs_class_weights *weights) {
  double total = vs_screen_total(screen, weights), nats = 0;
  for (size_t k = 0; k < screen->class_count; k++)
    if (weights->of[k] > 0 && weights->of[k] < total)
      nats += weights->of[k] * vs_ln(total / weights->of[k]);
  return nats;
}

double vs_screen_split_entropy(const vs_screen *screen, const vs_class_weights *whole,
                               const vs_class_weights *part) {
  vs_class_weights rest;
  for (size_t k = 0; k < screen->class_count; k++) rest.of[k] = whole->of[k] - part->of[k];
  return vs_screen_entropy(screen, part) + vs_screen_entropy(screen, &rest);
}
