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
  for (size_t row = 0, count = deriver->examples->count; row < count; row++) {
    vs_cell cell = column->cells[row];
    hashes[row] = vs_mix(hashes[row] + (vs_cell_is_coded(cell) ? by_code[(uint32_t)cell] : cell));
  }
}

/* The examples by their hashes, which equal ones share. NULL on failure. */
static const vs_keyed *screen_shuffle(const vs_deriver *deriver, const uint8_t *classes) {
  const vs_examples *examples = deriver->examples;
  const size_t count = examples->count;
  uint64_t *hashes = VS_NEW(deriver->scratch, uint64_t, count);
  vs_keyed *sorted = vs_resize(deriver->scratch, NULL, 2 * count, sizeof *sorted);
  if (!hashes || !sorted) return NULL;
  for (size_t row = 0; row < count; row++) hashes[row] = vs_mix(classes[row]);
  for (size_t c = 0; c < vs_input_count(deriver->schema); c++)
    screen_hash_column(deriver, &examples->columns[c], hashes);
  for (size_t row = 0; row < count; row++) sorted[row] = (vs_keyed){hashes[row], row};
  vs_keyed *spare = sorted + count;
  vs_radix_sort(deriver->pool->context, &sorted, &spare, count);
  return vs_ok(deriver->pool->context) ? sorted : NULL;
}

/* The weight of some examples, in rows. The sum is exact, so that their order cannot show. */
static double screen_weigh(const vs_examples *examples, const vs_keyed *some, size_t count) {
  if (!examples->weighted) return (double)count;
  uint64_t rows = 0, fraction = 0;
  for (size_t i = 0; i < count; i++) {
    rows += (uint64_t)examples->weights[some[i].index] / VS_WEIGHT_ONE;
    fraction += (uint64_t)examples->weights[some[i].index] % VS_WEIGHT_ONE;
  }
  return (double)rows + (double)fraction / VS_WEIGHT_ONE;
}

bool vs_screen_draw(const vs_deriver *deriver, size_t most, vs_screen *screen) {
  const vs_examples *examples = deriver->examples;
  *screen = (vs_screen){0};
  if (deriver->target && deriver->target->kind == VS_TARGET_NONE) return true;
  const uint8_t *classes = screen_classes(deriver);
  const vs_keyed *sorted = classes ? screen_shuffle(deriver, classes) : NULL;
  screen->rows = VS_NEW(deriver->scratch, vs_screen_row, VS_MIN(most, examples->count));
  if (!sorted || !screen->rows) return false;
  for (size_t row = 0; row < examples->count; row++)
    screen->class_count = VS_MAX(screen->class_count, classes[row] + 1U);
  /* The scale of a weight that is no count means nothing, so the mean is made one row. */
  double unit = 1;
  if (examples->weighted && !deriver->schema->declaration.weight->counts_rows)
    unit = screen_weigh(examples, sorted, examples->count) / (double)examples->count;
  size_t taken[VS_SCREEN_CLASSES] = {0}, full = 0;
  for (size_t start = 0, end = 0; start < examples->count && full < screen->class_count;
       start = end) {
    while (end < examples->count && sorted[end].key == sorted[start].key) end++;
    size_t example = sorted[start].index, class = classes[example];
    double weight = screen_weigh(examples, sorted + start, end - start);
    if (weight == 0 || taken[class] == most / screen->class_count) continue;
    screen->rows[screen->count++] = (vs_screen_row){example, weight / unit, class};
    full += ++taken[class] == most / screen->class_count;
  }
  return true;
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
