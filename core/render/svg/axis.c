#include "render/svg/axis.h"

#include <float.h>

#include "base/sort.h"
#include "language/numeral.h"
#include "render/text/wording.h"

#define AXIS_MISSING_BAND 64 /* beside a scale */
#define AXIS_PADDING 18      /* within a scale's ends, where infinities go */
#define AXIS_TICKS_WANTED 8

typedef struct {
  vs_value value;
  size_t rows;
  uint32_t code;
} axis_tally;

static bool axis_on_scale(const vs_svg_axis *axis, const vs_value *value) {
  return axis->scale_length && value->type == VS_NUMBER;
}

/* Halves, so that the widest range of doubles cannot overflow. */
static int axis_scale(const vs_svg_axis *axis, double number) {
  if (isinf(number)) return number < 0 ? 4 : axis->scale_length - 4;
  double width = axis->high / 2 - axis->low / 2;
  double share = width > 0 ? (number / 2 - axis->low / 2) / width : 0.5;
  return AXIS_PADDING + (int)(share * (axis->scale_length - 2 * AXIS_PADDING) + 0.5);
}

/* Where a band starts, in halves of a band. */
static int axis_band_edge(const vs_svg_axis *axis, int halves) {
  return axis->scale_length + (axis->length - axis->scale_length) * halves / (2 * axis->band_count);
}

static void axis_add_tick(vs_canvas *canvas, vs_svg_axis *axis, int at, const vs_value *value) {
  vs_buffer label = vs_buffer_in(canvas->pool);
  if (value)
    vs_say_value(&label, axis->column, value);
  else
    vs_put(&label, "(others)");
  axis->ticks[axis->tick_count].at = at;
  axis->ticks[axis->tick_count++].label = vs_svg_string(&label);
}

static void axis_tick_number(vs_canvas *canvas, vs_svg_axis *axis, double number) {
  vs_value value = vs_real(number);
  if (number < axis->low || number > axis->high) return;
  int at = axis_scale(axis, number);
  if (!axis->tick_count || at > axis->ticks[axis->tick_count - 1].at)
    axis_add_tick(canvas, axis, at, &value);
}

/* Ticks are multiples of 1, 2 or 5 times a power of ten, or the roundest date of each stretch. */
static void axis_tick_scale(vs_canvas *canvas, vs_svg_axis *axis) {
  double least = axis->high / AXIS_TICKS_WANTED - axis->low / AXIS_TICKS_WANTED;
  if (axis->column->kind == VS_DATE && least >= 1) {
    least = VS_MAX(2 * least, axis->high - axis->low >= VS_DAY ? VS_DAY : 1);
    for (int i = 0; axis->low + i * least <= axis->high; i++) {
      double before = floor(axis->low + i * least) - 1;
      axis_tick_number(canvas, axis, vs_roundest_date(before, floor(before + least)));
    }
  } else if (least > 1e-300) {
    if (!axis->fractional) least = VS_MAX(least, 1);
    int exponent = (int)floor(log10(least));
    double unit = vs_decimal(1, exponent);
    double step = least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10;
    double first = floor(axis->low / (step * unit));
    /* The scale stretches to a tick that it nearly reaches. */
    double below = vs_decimal(first * step, exponent);
    double above = vs_decimal(ceil(axis->high / (step * unit)) * step, exponent);
    if (below < axis->low && axis->low - below < least / 2) axis->low = below;
    if (above > axis->high && above - axis->high < least / 2) axis->high = above;
    for (int i = 0; i <= AXIS_TICKS_WANTED + 2; i++)
      axis_tick_number(canvas, axis, vs_decimal((first + i) * step, exponent));
  }
  if (!axis->tick_count) axis_tick_number(canvas, axis, axis->low);
}

static int axis_by_value(const void *a, const void *b, const void *detail) {
  (void)detail;
  const vs_value *x = &((const axis_tally *)a)->value, *y = &((const axis_tally *)b)->value;
  return x->type && y->type ? vs_value_compare(x, y) : VS_ORDER(y->type, x->type);
}

static bool axis_is_commoner(const axis_tally *a, const axis_tally *b) {
  return a->rows != b->rows ? a->rows > b->rows : axis_by_value(a, b, NULL) < 0;
}

/* Moves the `wanted` commonest to the front, without sorting what may be millions of others. */
static void axis_select(vs_context *context, axis_tally *tallies, size_t count, size_t wanted) {
  for (size_t i = 1; i < count && vs_work(context, 20); i++) {
    axis_tally next = tallies[i];
    size_t at = VS_MIN(i, wanted);
    tallies[i] = tallies[at];
    for (; at && axis_is_commoner(&next, &tallies[at - 1]); at--) tallies[at] = tallies[at - 1];
    tallies[at] = next;
  }
}

/* Gives bands to the commonest values, in their order, with missing last. */
static bool axis_make_bands(vs_canvas *canvas, vs_svg_axis *axis, axis_tally *tallies) {
  vs_context *context = canvas->pool->context;
  size_t count = axis->banded.count;
  axis->crowded = count > VS_SVG_AXIS_MOST_BANDS;
  axis->band_count = (int)VS_MIN(count, VS_SVG_AXIS_MOST_BANDS);
  size_t named = (size_t)axis->band_count - axis->crowded;
  axis->band = VS_NEW(canvas->pool, uint8_t, count);
  axis_select(context, tallies, count, named);
  if (!axis->band || !vs_sort(context, tallies, named, sizeof *tallies, axis_by_value, NULL))
    return false;
  for (size_t i = 0; i < count; i++) axis->band[tallies[i].code] = (uint8_t)VS_MIN(i, named);
  for (int i = 0; i < axis->band_count; i++)
    axis_add_tick(canvas, axis, axis_band_edge(axis, 2 * i + 1),
                  (size_t)i < named ? &tallies[i].value : NULL);
  return true;
}

static void axis_take_in(vs_svg_axis *axis, const vs_value *number) {
  if (number->type != VS_NUMBER || isinf(number->number)) return;
  axis->fractional |= number->number != floor(number->number);
  axis->low = VS_MIN(axis->low, number->number);
  axis->high = VS_MAX(axis->high, number->number);
}

bool vs_svg_axis_fit(vs_canvas *canvas, vs_svg_axis *axis, bool scaled, size_t rows,
                     vs_span bounds) {
  vs_pool *pool = canvas->pool;
  axis_tally *tallies = NULL;
  size_t capacity = 0;
  axis->scale_length = scaled ? axis->length : 0;
  axis->low = DBL_MAX;
  axis->high = -DBL_MAX;
  axis_take_in(axis, &bounds.low);
  axis_take_in(axis, &bounds.high);
  for (size_t row = 0; row < rows && vs_work(pool->context, 10); row++) {
    vs_value value = vs_cell_value(axis->cells, axis->cells->cells[row]);
    if (axis_on_scale(axis, &value)) {
      axis_take_in(axis, &value);
      continue;
    }
    size_t known = axis->banded.count;
    uint32_t code = vs_dictionary_add(pool, &axis->banded, &value);
    if (code == VS_ABSENT || !VS_RESERVE(pool, tallies, capacity, (size_t)code + 1)) return false;
    if (code == known) tallies[code] = (axis_tally){value, 0, code};
    tallies[code].rows++;
  }
  if (scaled) {
    if (tallies) axis->scale_length -= AXIS_MISSING_BAND;
    axis_tick_scale(canvas, axis);
  }
  return vs_ok(pool->context) && (!tallies || axis_make_bands(canvas, axis, tallies));
}

int vs_svg_axis_gather(vs_svg_axis *axis, vs_context *context, size_t rows, int bin) {
  bool taken[VS_SVG_AXIS_LONGEST] = {false};
  for (size_t row = 0; row < rows && axis->scale_length && vs_work(context, 10); row++) {
    vs_value value = vs_cell_value(axis->cells, axis->cells->cells[row]);
    if (axis_on_scale(axis, &value)) taken[axis_scale(axis, value.number)] = true;
  }
  int room = axis->band_count ? axis_band_edge(axis, 2) - axis->scale_length : axis->length;
  for (int first = 0, before = -axis->length; first < axis->scale_length; first++) {
    if (!taken[first]) continue;
    int last = VS_MIN(first + bin, axis->scale_length) - 1;
    while (!taken[last]) last--;
    int middle = (first + last) / 2;
    for (int at = first; at <= last; at++) axis->marks[at] = middle;
    room = VS_MIN(room, middle - before);
    before = middle;
    first = last;
  }
  return room;
}

int vs_svg_axis_place(const vs_svg_axis *axis, vs_value value, int lane) {
  if (axis_on_scale(axis, &value)) return axis->marks[axis_scale(axis, value.number)];
  int band = axis->band[vs_dictionary_find(&axis->banded, &value)];
  int quarter = (axis_band_edge(axis, 1) - axis->scale_length) / 2;
  return axis_band_edge(axis, 2 * band + 1) + lane * VS_MIN(quarter, VS_SVG_AXIS_LANE);
}

static int axis_scale_stretch(const vs_svg_axis *axis, const vs_test *test, vs_stretch *stretch) {
  if (!axis->scale_length || (!test->is_interval && !test->negated && !test->count)) return 0;
  vs_value low = test->low.value, high = test->high.value;
  if (!test->is_interval && !test->negated) {
    low = test->values[0];
    high = test->values[test->count - 1];
  }
  stretch->from = low.type == VS_NUMBER ? axis_scale(axis, low.number) : 0;
  stretch->to = high.type == VS_NUMBER ? axis_scale(axis, high.number) : axis->scale_length;
  return 1;
}

int vs_svg_axis_stretches(const vs_svg_axis *axis, const vs_test *test,
                          vs_stretch stretches[VS_SVG_AXIS_MOST_BANDS]) {
  stretches[0] = (vs_stretch){0, axis->length};
  if (!test) return 1;
  int count = axis_scale_stretch(axis, test, stretches);
  bool holds[VS_SVG_AXIS_MOST_BANDS] = {false};
  for (size_t code = 0; code < axis->banded.count; code++)
    holds[axis->band[code]] |= vs_test_holds(test, &axis->banded.values[code]);
  for (int band = 0; band < axis->band_count; band++) {
    if (!holds[band]) continue;
    int from = axis_band_edge(axis, 2 * band);
    if (!count || stretches[count - 1].to != from) stretches[count++].from = from;
    stretches[count - 1].to = axis_band_edge(axis, 2 * band + 2);
  }
  return count;
}
