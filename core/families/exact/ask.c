/* A row's vote only falls as it moves away from S, so if any row is undecided, then so is one that
** leaves S in a single column; and the best questions are of that sort, or join two of them. */
#include "families/exact/space.h"

#include "families/exact/components.h"
#include "families/questions.h"

/* Of one column's values, this many undecided ones are weighed. */
#define ASK_MOST_VALUES 32
#define ASK_MOST_JOINED 12
/* A bound may be rounded as long as the vote stays this near a half. */
#define ASK_SLACK 0.04

typedef struct {
  vs_space *space;
  vs_pool *pool;
  vs_questions found;
  bool weigh; /* if not, the search ends at the first undecided row */
  vs_value *row;
} asker;

static double ask_vote(asker *a) {
  return vs_exact_vote(a->space, &(vs_instance){a->row, a->space->schema->width});
}

static bool ask_goes_on(const asker *a) {
  return (a->weigh || !a->found.count) && vs_work(a->pool->context, 10 * a->space->schema->width);
}

/* Keeps the row as a question if it is undecided. */
static void ask_keep(asker *a) {
  if (vs_space_covers(a->space, a->row) == VS_UNDECIDED)
    vs_offer_question(&a->found, (vs_instance){a->row, a->space->schema->width},
                      a->weigh ? ask_vote(a) : 0.5);
}

/* Sets a column to whichever of its candidates splits the space best. Returns false, leaving it as
** it was, if none is undecided. */
static bool ask_choose_value(asker *a, size_t column) {
  uint64_t count = vs_question_value_count(a->space, column);
  /* A long domain is first sampled evenly, and searched through only if that finds nothing. */
  uint64_t stride = count / ASK_MOST_VALUES + 1;
  vs_value best = a->row[column];
  double best_split = 0;
  for (uint64_t start = 0; start < stride && best_split == 0; start++)
    for (uint64_t i = start; i < count && ask_goes_on(a); i += stride) {
      a->row[column] = vs_question_value(a->space, column, i, a->pool);
      if (vs_space_covers(a->space, a->row) != VS_UNDECIDED) continue;
      if (!a->weigh) return true;
      double split = vs_minority(ask_vote(a));
      if (split > best_split) best = a->row[column];
      best_split = VS_MAX(best_split, split);
    }
  a->row[column] = best;
  return best_split > 0;
}

/* The nearest value beyond one of S's bounds, or missing if the domain ends there. */
static vs_value ask_next_value(const vs_column *column, const vs_value *bound, double sign) {
  const vs_value *end = sign < 0 ? &column->low : &column->high;
  int64_t integer;
  if (vs_value_equal(bound, end) || bound->number == sign * INFINITY) return vs_missing();
  if (column->step != 0) {
    double steps = vs_column_steps(column, bound) + sign;
    return steps > vs_column_steps(column, &column->high) ? vs_missing()
                                                          : vs_column_at_step(column, steps);
  }
  if (vs_is_temporal(column->kind)) return vs_real(bound->number + sign);
  if (fabs(bound->number) >= VS_EXACT_BELOW && vs_value_integer(bound, &integer) &&
      !ckd_add(&integer, integer, (int64_t)sign))
    return vs_integer(integer);
  return vs_real(nextafter(bound->number, sign * INFINITY));
}

/* How far out it makes sense to ask: to the end of what was declared or seen, or else a little
** further. */
static double ask_far_end(const asker *a, const vs_test *test, double sign) {
  const vs_column *column = &a->space->schema->columns[test->feature];
  if (vs_column_has_domain(column)) return (sign < 0 ? column->low : column->high).number;
  const vs_span *seen = &a->space->schema->seen[test->feature].span;
  double near = (sign < 0 ? test->low : test->high).value.number;
  double far = (sign < 0 ? seen->low : seen->high).number;
  double width = VS_MAX(seen->high.number - seen->low.number, column->kind == VS_DATE ? VS_DAY : 1);
  far = far == near ? near + sign * VS_MAX(width, fabs(near) / 16) : far;
  return VS_MIN(VS_MAX(far, -1e300), 1e300);
}

static vs_value ask_value_near(const vs_column *column, double number) {
  vs_value value = vs_real(vs_is_temporal(column->kind) ? floor(number) : number);
  return column->step != 0 ? vs_column_at_step(column, vs_column_steps(column, &value)) : value;
}

/* Narrows down where the vote falls below `target`, leaving `ends` on either side of that. */
static void ask_bisect(asker *a, size_t column, double target, vs_value ends[2]) {
  const vs_column *declared = &a->space->schema->columns[column];
  for (int round = 0; round < (declared->step != 0 ? 64 : 24) && ask_goes_on(a); round++) {
    a->row[column] = ask_value_near(declared, ends[0].number / 2 + ends[1].number / 2);
    if (vs_value_equal(&a->row[column], &ends[0]) || vs_value_equal(&a->row[column], &ends[1]))
      break;
    ends[ask_vote(a) < target] = a->row[column];
  }
}

/* Moves a column, which is just beyond S, to where the hypotheses' bounds split evenly. */
static void ask_choose_bound(asker *a, const vs_test *test, double sign) {
  const vs_column *column = &a->space->schema->columns[test->feature];
  vs_value *value = &a->row[test->feature], next = *value;
  vs_value far = ask_value_near(column, ask_far_end(a, test, sign));
  if (isinf(next.number) || (far.number - next.number) * sign <= 0) return;
  vs_value inner[2] = {next, far}, outer[2] = {next, far};
  if (column->step == 0) {
    ask_bisect(a, test->feature, 0.5 + ASK_SLACK, inner);
    ask_bisect(a, test->feature, 0.5 - ASK_SLACK, outer);
    *value = vs_column_cut(column, &outer[0], &inner[0]).value;
    if (vs_space_covers(a->space, a->row) != VS_UNDECIDED) *value = next;
    return;
  }
  ask_bisect(a, test->feature, 0.5, inner);
  *value = inner[1];
  double beyond = vs_minority(ask_vote(a));
  *value = inner[0];
  if (beyond > vs_minority(ask_vote(a))) *value = inner[1];
}

static void ask_about_interval(asker *a, const vs_test *test) {
  const vs_schema *schema = a->space->schema;
  vs_value *value = &a->row[test->feature];
  for (int sign = -1; sign <= 1 && ask_goes_on(a); sign += 2) {
    *value = ask_next_value(&schema->columns[test->feature],
                            sign < 0 ? &test->low.value : &test->high.value, sign);
    if (!value->type || vs_space_covers(a->space, a->row) != VS_UNDECIDED) continue;
    if (a->weigh) ask_choose_bound(a, test, sign);
    ask_keep(a);
  }
  *value = vs_missing();
  if (vs_saw_missing(&schema->seen[test->feature])) ask_keep(a);
}

static void ask_near_specific(asker *a) {
  const vs_axes *axes = &a->space->misses.axes;
  a->row = vs_typical_row(a->space, a->pool);
  for (size_t i = 0; i < axes->specific.count && ask_goes_on(a); i++) {
    const vs_test *test = axes->constraints[i].test;
    vs_value typical = a->row[test->feature];
    if (axes->constraints[i].axis->direction == VS_AXIS_BELOW)
      ask_about_interval(a, test);
    else if (ask_choose_value(a, test->feature))
      ask_keep(a);
    a->row[test->feature] = typical;
  }
}

/* Two questions that most hypotheses say yes to may split them better together. */
static void ask_join_likely(asker *a) {
  size_t width = a->space->schema->width, count = 0, joined = 0;
  const vs_value *typical = vs_typical_row(a->space, a->pool);
  vs_question likely[ASK_MOST_JOINED];
  for (size_t i = 0; i < a->found.count && count < VS_COUNT(likely); i++)
    if (a->found.list[i].vote > 0.5 + ASK_SLACK) likely[count++] = a->found.list[i];
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < i && joined++ < ASK_MOST_JOINED && ask_goes_on(a); j++) {
      const vs_value *first = likely[i].instance.values, *second = likely[j].instance.values;
      for (size_t c = 0; c < width; c++)
        a->row[c] = vs_value_equal(&first[c], &typical[c]) ? second[c] : first[c];
      if (vs_minority(ask_vote(a)) > vs_minority(likely[j].vote) + 1e-9) ask_keep(a);
    }
}

/* With no positive, the search starts from the first row of the domains that is no negative, and
** improves one column at a time. */
static void ask_anywhere(asker *a) {
  size_t width = a->space->schema->width, c = 0;
  uint64_t *indexes = VS_NEW(a->pool, uint64_t, width);
  a->row = VS_NEW(a->pool, vs_value, width);
  while (c < width && ask_goes_on(a)) {
    for (c = 0; c < width; c++) a->row[c] = vs_question_value(a->space, c, indexes[c], a->pool);
    if (vs_space_covers(a->space, a->row) == VS_UNDECIDED) {
      for (c = 0; a->weigh && c < width; c++) ask_choose_value(a, c);
      ask_keep(a);
      return;
    }
    for (c = 0; c < width && ++indexes[c] == vs_question_value_count(a->space, c); c++)
      indexes[c] = 0;
  }
}

vs_status vs_exact_status(void *learnt) {
  vs_space *space = learnt;
  if (space->has_status) return space->status;
  if (vs_space_unbounded_column(space, false)) return VS_OPEN;
  vs_pool scratch = vs_pool_for(space->pool->context);
  asker a = {space, &scratch, {&scratch, 1}};
  (space->specific.exists ? ask_near_specific : ask_anywhere)(&a);
  vs_pool_clear(&scratch);
  space->has_status = vs_ok(scratch.context);
  return space->status = a.found.count ? VS_OPEN : VS_CONVERGED;
}

vs_question *vs_exact_ask(void *learnt, vs_pool *pool, size_t *count) {
  asker a = {learnt, pool, {pool, SIZE_MAX}, .weigh = true};
  const vs_column *unbounded = vs_space_unbounded_column(a.space, false);
  if (unbounded) {
    vs_fail(pool->context,
            "there is no positive example yet, and column %.100s has no declared values to ask "
            "about; pass a source to pick rows from, or declare them, as in category(a, b)",
            unbounded->name);
  } else if (a.space->specific.exists) {
    ask_near_specific(&a);
    ask_join_likely(&a);
  } else {
    ask_anywhere(&a);
  }
  *count = a.found.count;
  return a.found.list;
}
