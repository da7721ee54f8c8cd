#include "families/exact/factor.h"

#include "base/bitset.h"

#define SPAN_MOST_OPTIONS 200000

void vs_factor_apply(const vs_factor *factor, const vs_choice *option, const uint64_t *from,
                     uint64_t *to, size_t words) {
  bool all = option == &factor->options[factor->option_count - 1];
  if (all || !factor->levels) {
    uint64_t drop = all || vs_choice_covers(factor, option, 1) ? 0 : ~(uint64_t)0;
    for (size_t w = 0; w < words; w++) to[w] = from[w] & ~(factor->asked[w] & drop);
    return;
  }
  for (size_t w = 0; w < words; w++) {
    uint64_t kept = from[w];
    for (uint64_t left = kept & factor->asked[w]; left; left &= left - 1) {
      unsigned bit = (unsigned)__builtin_ctzll(left);
      kept ^= (uint64_t)!vs_choice_covers(factor, option, factor->levels[64 * w + bit]) << bit;
    }
    to[w] = kept;
  }
}

/* Positions along a bound's chain grow away from S, in either direction. */
static double factor_position(const vs_factor *factor, const vs_value *number) {
  double position = vs_position(&factor->scale, number);
  return factor->axis && factor->axis->direction == VS_AXIS_BELOW ? -position : position;
}

static bool factor_place_levels(vs_pool *pool, const vs_schema *schema, vs_factor *factor,
                                size_t count) {
  const vs_scale *scale = &factor->scale;
  factor->scale = vs_scale_of(schema, factor->column);
  double *positions = factor->positions = VS_NEW(pool, double, count + 2);
  if (!positions) return false;
  bool lower = factor->axis && factor->axis->direction == VS_AXIS_BELOW;
  if (factor->role == VS_FACTOR_BOUND) {
    const vs_test *test = factor->constraint->test;
    positions[0] = factor_position(factor, lower ? &test->low.value : &test->high.value);
  } else {
    positions[0] = -scale->discrete;
  }
  for (size_t level = 1; level <= count + 1; level++) {
    double position =
        level > count ? (lower ? 0 : scale->last) + scale->discrete
                      : factor_position(factor, factor->axis ? vs_level_value(factor->axis, level)
                                                             : &factor->values[level - 1]);
    positions[level] =
        VS_MAX(position, positions[level - 1] + (scale->discrete ? 0 : VS_LEAST_LENGTH));
  }
  return true;
}

static bool factor_list_chain(vs_pool *pool, vs_factor *factor, const bool *barred) {
  size_t count = 1;
  while (count <= factor->level_count && !(barred && barred[count])) count++;
  factor->options = VS_NEW(pool, vs_choice, count);
  if (!factor->options) return false;
  for (size_t j = 0; j < count; j++)
    factor->options[j] =
        (vs_choice){1, (uint32_t)j, false,
                    factor->positions ? factor->positions[j + 1] - factor->positions[j] : 1};
  factor->option_count = count;
  return true;
}

/* The levels of a pick are its values, and each has an option. */
static bool factor_list_picks(vs_pool *pool, const vs_schema *schema, vs_factor *factor) {
  const vs_column *column = &schema->columns[factor->column];
  factor->options = VS_NEW(pool, vs_choice, (size_t)factor->level_count + 2);
  if (!factor->options) return false;
  uint32_t first_node = vs_saw_missing(&schema->seen[factor->column]) ? 2 : 1;
  for (uint32_t level = 1; level <= factor->level_count; level++) {
    bool node = column->kind == VS_TREE && level >= first_node;
    factor->options[factor->option_count++] =
        (vs_choice){level, node ? column->last[level - first_node] + first_node : level, false, 1};
  }
  /* Without a list, one option stands for the values that no example has, taken to be two. */
  if (!column->listed.count) factor->options[factor->option_count++] = (vs_choice){1, 0, false, 2};
  factor->options[factor->option_count++] = (vs_choice){1, factor->level_count, false, 1};
  return true;
}

/* The numbers strictly between level `gap` and the next. */
static double span_gap(const vs_factor *factor, size_t gap) {
  return VS_MAX(factor->positions[gap + 1] - factor->positions[gap] - factor->scale.discrete, 0);
}

static double span_weight(const vs_factor *factor, size_t low, size_t high) {
  const double *at = factor->positions;
  if (low <= high) return (at[low] - at[low - 1]) * (at[high + 1] - at[high]);
  return span_gap(factor, high) * (span_gap(factor, high) + factor->scale.discrete) / 2;
}

/* The last level is missing. If S has that alone, every option accepts it. */
static bool factor_list_spans(vs_pool *pool, const vs_schema *schema, vs_factor *factor,
                              const bool *barred) {
  uint32_t numbers = factor->level_count - 1;
  bool missing = vs_saw_missing(&schema->seen[factor->column]);
  size_t capacity = 0;
  for (int with = factor->constraint != NULL; with <= missing; with++)
    for (uint32_t low = numbers + 1; low; low--)
      for (uint32_t high = low - 1; high <= numbers; high++) {
        if (high >= low && barred && barred[high]) break;
        vs_choice option = {low, high, with, span_weight(factor, low, high)};
        if (option.weight == 0 || (low == 1 && high == numbers && with == missing)) continue;
        if (factor->option_count == SPAN_MOST_OPTIONS ||
            !VS_RESERVE(pool, factor->options, capacity, factor->option_count + 1))
          return false;
        factor->options[factor->option_count++] = option;
      }
  if (!VS_RESERVE(pool, factor->options, capacity, factor->option_count + 2)) return false;
  if (missing)
    factor->options[factor->option_count++] = (vs_choice){0, 0, true, factor->scale.missing_alone};
  factor->options[factor->option_count++] =
      (vs_choice){1, numbers, missing, span_weight(factor, 1, numbers)};
  return true;
}

bool vs_factor_list_options(vs_pool *pool, const vs_schema *schema, vs_factor *factor,
                            const bool *barred) {
  switch (factor->role) {
  case VS_FACTOR_PICK: return factor_list_picks(pool, schema, factor);
  case VS_FACTOR_SPAN:
    return factor_place_levels(pool, schema, factor, factor->level_count - 1) &&
           factor_list_spans(pool, schema, factor, barred);
  case VS_FACTOR_BOUND:
    return factor_place_levels(pool, schema, factor, factor->level_count) &&
           factor_list_chain(pool, factor, barred);
  default: return factor_list_chain(pool, factor, barred);
  }
}

uint32_t vs_factor_node(const vs_schema *schema, const vs_factor *factor, size_t option) {
  uint32_t node = (uint32_t)factor->constraint->test->low.value.number;
  for (; option && node != VS_ABSENT; option--) node = schema->columns[factor->column].parent[node];
  return node;
}

static size_t chain_reach_bound(const vs_factor *factor, const vs_value *value, double *share) {
  size_t option = vs_axis_level(factor->axis, value);
  if (option >= factor->option_count) return option;
  double beyond = factor->positions[option + 1] - factor_position(factor, value);
  double weight = factor->options[option].weight;
  if (weight > 0) *share = VS_MIN(VS_MAX(beyond, VS_LEAST_LENGTH / 2) / weight, 1);
  return option;
}

size_t vs_chain_reach(const vs_schema *schema, const vs_factor *factor, const vs_value *value,
                      double *share) {
  *share = 1;
  if (factor->role == VS_FACTOR_MEMBER) return vs_value_equal(&factor->member, value);
  vs_value located = *value;
  if (factor->role == VS_FACTOR_REST) return 1;
  if (vs_locate(schema, factor->constraint, &located) != factor->axis) return 0;
  if (factor->role == VS_FACTOR_OTHER) return 1;
  if (factor->role == VS_FACTOR_BOUND) return chain_reach_bound(factor, value, share);
  size_t option = 0;
  const uint32_t *parent = schema->columns[factor->column].parent;
  for (uint32_t node = vs_factor_node(schema, factor, 0);
       node != VS_ABSENT && node > located.number; node = parent[node])
    option++;
  return option;
}

static double span_covering(const vs_factor *factor, const vs_choice *option, double position) {
  const double *at = factor->positions;
  if (!option->low) return 0;
  bool between = option->high < option->low;
  double unit = factor->scale.discrete;
  double lower_ends =
      (between ? position : VS_MIN(position, at[option->low])) - at[option->low - 1];
  double upper_ends =
      at[option->high + 1] - (between ? position : VS_MAX(position, at[option->high]));
  return lower_ends >= unit && upper_ends >= unit ? lower_ends * upper_ends : 0;
}

void vs_factor_covering(const vs_schema *schema, const vs_factor *factor, const vs_value *value,
                        double *weights) {
  size_t count = factor->option_count;
  if (factor->role == VS_FACTOR_SPAN) {
    /* A missing value that no example had is allowed by half of the hypotheses. */
    bool seen = vs_saw_missing(&schema->seen[factor->column]);
    double position = value->type ? vs_position(&factor->scale, value) : 0;
    for (size_t j = 0; j < count; j++) {
      const vs_choice *option = &factor->options[j];
      weights[j] = value->type ? span_covering(factor, option, position)
                               : option->weight * (seen ? option->missing : 0.5);
    }
    return;
  }
  size_t below = vs_values_below(factor->values, factor->level_count, value);
  bool found = below < factor->level_count && vs_value_equal(&factor->values[below], value);
  for (size_t j = 0; j < count; j++) {
    const vs_choice *option = &factor->options[j];
    weights[j] = j == count - 1 || (found ? vs_choice_covers(factor, option, (uint32_t)below + 1)
                                          : option->high < option->low);
  }
}

static bool span_is_maximal(const vs_schema *schema, const vs_factor *factor,
                            const vs_choice *option, const bool *critical) {
  uint32_t numbers = factor->level_count - 1;
  if (!option->low) {
    for (uint32_t level = 0; level <= numbers; level++)
      if (span_gap(factor, level) > 0 || (level && !critical[level])) return false;
    return true;
  }
  return (option->low == 1 || critical[option->low - 1]) &&
         (option->high == numbers || critical[option->high + 1]) &&
         (option->missing || critical[numbers + 1] ||
          !vs_saw_missing(&schema->seen[factor->column]));
}

bool vs_choice_is_maximal(const vs_schema *schema, const vs_factor *factor, size_t option,
                          const bool *critical) {
  if (option + 1 == factor->option_count) return true;
  if (vs_factor_is_chain(factor)) return critical[option + 1];
  const vs_choice *chosen = &factor->options[option],
                  *wider = &factor->options[factor->option_count - 1];
  if (factor->role == VS_FACTOR_SPAN) return span_is_maximal(schema, factor, chosen, critical);
  const vs_column *column = &schema->columns[factor->column];
  if (column->kind == VS_TREE && factor->values[option].type) {
    size_t node = (size_t)factor->values[option].number;
    if (column->parent[node] != VS_ABSENT) wider = chosen - node + column->parent[node];
  }
  for (uint32_t level = wider->low; level <= wider->high; level++)
    if (critical[level] && !vs_choice_covers(factor, chosen, level)) return true;
  return false;
}
