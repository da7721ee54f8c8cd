/* Status and questions. Both start from a *witness*, an undecided row of the known domains.
** Questions then change one column at a time towards an even vote. */
#include "families/questions.h"
#include "families/tolerant/concept.h"
#include "language/numeral.h"

#define ASK_MAX_QUESTIONS 10
#define ASK_MAX_TRIALS 600
#define ASK_TRIALS_PER_COLUMN 16

typedef struct {
  vs_tolerant *model;
  const vs_code_lattice *lattice;
  vs_pool *pool;
  uint32_t *places; /* by column: the number of the row's place, as in vs_axis_place_at() */
  vs_level *levels;
  vs_value *row;
  vs_questions found;
  size_t trials;
} ask_state;

static bool ask_begin(vs_tolerant *model, vs_pool *pool, ask_state *state) {
  *state = (ask_state){.model = model,
                       .lattice = model->lattice,
                       .pool = pool,
                       .found = {pool, ASK_MAX_QUESTIONS},
                       .places = VS_NEW(pool, uint32_t, model->lattice->width),
                       .levels = vs_new_levels(pool, model->lattice, 1)};
  return vs_ok(pool->context);
}

/* Moves a column to its first place from number `from` on that `levels` surely accept, or if they
** are NULL to the first at all. Returns whether there is one. */
static bool ask_seek(ask_state *state, size_t column, uint32_t from, const vs_level *levels) {
  const vs_code_axis *axis = &state->lattice->axes[column];
  for (vs_place place; from < vs_axis_places(axis); from++) {
    if (!vs_axis_place_at(axis, from, &place)) continue;
    if (levels && !vs_axis_surely_accepts(axis, levels, place)) continue;
    state->places[column] = from;
    return true;
  }
  return false;
}

static vs_place ask_place(const ask_state *state, size_t column) {
  vs_place place;
  vs_axis_place_at(&state->lattice->axes[column], state->places[column], &place);
  return place;
}

/* A row that the core does not cover is undecided if it is allowed. One that differs from the core
** in one column alone is the easiest to allow. */
static bool ask_witness_beside_core(ask_state *state) {
  const vs_code_lattice *lattice = state->lattice;
  const vs_level *core = state->model->core;
  for (size_t c = 0; c < lattice->width; c++) ask_seek(state, c, 0, core);
  for (size_t c = 0; c < lattice->width; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    uint32_t inside = state->places[c];
    for (uint32_t from = 0; ask_seek(state, c, from, NULL); from = state->places[c] + 1) {
      if (vs_axis_surely_accepts(axis, core, ask_place(state, c))) continue;
      if (!vs_work(state->pool->context, lattice->chain_count)) return false;
      vs_copy_levels(lattice, state->levels, core);
      vs_axis_admit(axis, state->levels, ask_place(state, c));
      if (vs_tolerant_allows(state->model, state->levels)) return true;
    }
    state->places[c] = inside;
  }
  return false;
}

/* With no closed hypothesis but the empty concept, only negatives are decided, so counting through
** the domain soon comes to a witness or to its end. */
static bool ask_witness_anywhere(ask_state *state) {
  const vs_code_lattice *lattice = state->lattice;
  for (size_t c = 0; c < lattice->width; c++) ask_seek(state, c, 0, NULL);
  for (size_t turned = 0; turned < lattice->width && vs_ok(state->pool->context);) {
    memset(state->levels, 0, lattice->chain_count * sizeof *state->levels);
    for (size_t c = 0; c < lattice->width; c++)
      vs_axis_admit(&lattice->axes[c], state->levels, ask_place(state, c));
    if (vs_tolerant_allows(state->model, state->levels)) return true;
    for (turned = 0;
         turned < lattice->width && !ask_seek(state, turned, state->places[turned] + 1, NULL);
         turned++)
      ask_seek(state, turned, 0, NULL);
  }
  return false;
}

static bool ask_witness(ask_state *state) {
  const vs_tolerant *model = state->model;
  if (!vs_levels_are_empty(state->lattice, model->core)) return ask_witness_beside_core(state);
  if (!model->closed.count) return ask_witness_anywhere(state);
  for (size_t c = 0; c < state->lattice->width; c++)
    ask_seek(state, c, 0, model->closed.list->levels);
  return true;
}

vs_status vs_tolerant_status(vs_tolerant *model) {
  vs_pool scratch = vs_pool_for(model->pool->context);
  ask_state state;
  bool open = ask_begin(model, &scratch, &state) && ask_witness(&state);
  vs_pool_clear(&scratch);
  return open ? VS_OPEN : VS_CONVERGED;
}

/* Where to let an endless gap end: as far out as the values are apart, so that questions stride
** outwards, or else just a little way. Missing if the column has no such number. */
static vs_value ask_far_beyond(const vs_code_axis *axis, const vs_value *last, double sign) {
  if (isinf(last->number)) return vs_missing();
  double least = VS_MAX(axis->column->kind == VS_DATE ? 2 * VS_DAY : 2, fabs(last->number) * 1e-9);
  double width = axis->values[axis->count - 1].number - axis->values[0].number;
  const double strides[] = {width > 0 ? width : least, least};
  for (size_t i = 0; i < VS_COUNT(strides); i++) {
    vs_value far = vs_real(last->number + sign * strides[i]);
    if (isfinite(far.number) && vs_column_admits(axis->column, &far)) return far;
  }
  return vs_missing();
}

/* A number near the middle of the gap below the value of `code`. */
static vs_value ask_number_in_gap(const vs_code_axis *axis, uint32_t code) {
  const vs_column *column = axis->column;
  bool first = code == 0, last = code == axis->count;
  vs_value below = first ? column->low : axis->values[code - 1];
  vs_value above = last ? column->high : axis->values[code];
  if (column->step != 0)
    return vs_column_at_step(
        column,
        floor((vs_column_steps(column, &below) + !first + vs_column_steps(column, &above)) / 2));
  if (below.number == -INFINITY) below = vs_missing();
  if (above.number == INFINITY) above = vs_missing();
  if (!below.type && !above.type) return vs_integer(0);
  if (!below.type) below = ask_far_beyond(axis, &above, -1);
  if (!above.type) above = ask_far_beyond(axis, &below, 1);
  if (!below.type || !above.type) return below.type ? below : above;
  double quarter = above.number / 4 - below.number / 4;
  vs_value low = vs_real(below.number + quarter), high = vs_real(above.number - quarter);
  if (!vs_below(&low, &high)) return low;
  return vs_is_temporal(column->kind) ? vs_real(vs_roundest_date(low.number, high.number))
                                      : vs_roundest(&low, &high, true);
}

/* A word that the column has not seen. */
static vs_value ask_other_word(vs_pool *pool, const vs_code_axis *axis) {
  vs_buffer word = vs_buffer_in(pool);
  vs_put(&word, "other");
  for (unsigned number = 2;; number++) {
    vs_value value = vs_text(vs_buffer_text(&word), word.size);
    if (!vs_ok(pool->context) || vs_axis_locate(axis, &value).code >= axis->count) return value;
    word.size = 0;
    vs_putf(&word, "other%u", number);
  }
}

static void ask_fill(ask_state *state, size_t column) {
  const vs_code_axis *axis = &state->lattice->axes[column];
  vs_place place = ask_place(state, column);
  bool other = place.code >= axis->count + axis->has_missing;
  state->row[column] = place.kind == VS_IN_GAP ? ask_number_in_gap(axis, place.code)
                       : other                 ? ask_other_word(state->pool, axis)
                                               : vs_axis_value(axis, place.code);
}

/* Tries a column at its first place from `from` on, and returns the vote, or 0 if there is none. */
static double ask_try(ask_state *state, size_t column, uint32_t from, uint32_t *best) {
  if (!vs_ok(state->pool->context) || !ask_seek(state, column, from, NULL)) return 0;
  ask_fill(state, column);
  state->trials++;
  double vote = vs_tolerant_vote(state->model, state->row);
  if (vs_offer_question(&state->found, (vs_instance){state->row, state->lattice->width}, vote))
    *best = state->places[column];
  return vote;
}

/* Votes fall away on both sides of `peak`, so bisection finds where they pass a half. */
static void ask_bisect_places(ask_state *state, size_t column, int64_t peak, int64_t end,
                              uint32_t *best) {
  while (peak - end > 1 || end - peak > 1) {
    int64_t middle = (peak + end) / 2;
    *(ask_try(state, column, (uint32_t)middle, best) > 0.5 ? &peak : &end) = middle;
  }
}

static void ask_vary(ask_state *state, size_t column) {
  const vs_tolerant *model = state->model;
  const vs_code_axis *axis = &state->lattice->axes[column];
  uint32_t best = state->places[column], count = vs_axis_places(axis);
  if (axis->shape == VS_SHAPE_INTERVAL && model->closed.count) {
    vs_run run = vs_axis_run(axis, model->closed.list[model->closed.count / 2].levels);
    int64_t middle = (int64_t)run.from + run.to;
    ask_bisect_places(state, column, middle, -1, &best);
    ask_bisect_places(state, column, middle, 2 * (int64_t)axis->count + 1, &best);
  }
  for (uint32_t i = 0, stride = count / ASK_TRIALS_PER_COLUMN + 1; i < count; i += stride)
    ask_try(state, column, i, &best);
  state->places[column] = best;
  ask_fill(state, column);
}

vs_question *vs_tolerant_ask(vs_tolerant *model, vs_pool *pool, size_t *count) {
  const vs_code_lattice *lattice = model->lattice;
  ask_state state;
  *count = 0;
  if (!ask_begin(model, pool, &state)) return NULL;
  state.row = VS_NEW(pool, vs_value, lattice->width);
  if (!vs_ok(pool->context) || !ask_witness(&state)) return NULL;
  for (size_t c = 0; c < lattice->width; c++) ask_fill(&state, c);
  if (vs_ok(pool->context))
    vs_offer_question(&state.found, (vs_instance){state.row, lattice->width},
                      vs_tolerant_vote(model, state.row));
  for (size_t i = 0; i < 2 * lattice->width && state.trials < ASK_MAX_TRIALS; i++) {
    const vs_code_axis *axis = &lattice->axes[i % lattice->width];
    if (!axis->nested || !vs_axis_is_full(lattice, axis, model->core))
      ask_vary(&state, i % lattice->width);
  }
  *count = state.found.count;
  return state.found.list;
}
