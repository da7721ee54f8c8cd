#include "language/column.h"

#include "language/json_path.h"
#include "language/literal.h"
#include "language/numeral.h"

/* How far off its grid, in steps, a number may lie by rounding alone. */
#define STEP_TOLERANCE 1e-6

const char *vs_kind_name(vs_kind kind) {
  static const char *const names[] = {"undeclared", "category", "nocase", "set",  "tree",
                                      "range",      "ordered",  "date",   "time", "text",
                                      "json",       "weight",   "ignore"};
  return names[kind];
}

void vs_column_prepare(vs_column *column) {
  if (column->kind == VS_ORDERED) {
    column->low = vs_integer(0);
    column->high = vs_integer((int64_t)column->listed.count - 1);
    column->step = 1;
  }
  column->needs_reading = VS_STORED_MARKER | VS_STORED_DOUBTFUL;
  if (column->kind == VS_NOCASE) column->needs_reading |= VS_STORED_WORD;
  if (column->kind == VS_RANGE) column->needs_reading |= VS_STORED_WORD | VS_STORED_BLOB;
  if (column->kind == VS_FREE_TEXT) column->needs_reading |= VS_STORED_BLOB;
  if (vs_is_temporal(column->kind) || column->kind == VS_JSON || vs_column_has_domain(column))
    column->needs_reading |= VS_STORED_WORD | VS_STORED_BLOB | VS_STORED_NUMBER | VS_STORED_NUMERAL;
}

bool vs_column_marks_missing(const vs_column *column) {
  if (column->kind == VS_FREE_TEXT) return false;
  return column->inferred || column->kind == VS_UNDECLARED || vs_is_scale(column->kind) ||
         column->kind == VS_JSON;
}

static bool column_refuse_text(vs_context *context, const vs_column *column,
                               const vs_value *value) {
  return vs_fail(context,
                 "column %.100s takes numbers but got %s; correct the value, pass NULL, or learn "
                 "with the column declared category",
                 column->name, vs_quote(context, value).text);
}

static bool column_read_listed(const vs_column *column, vs_value *value) {
  uint32_t code = vs_dictionary_find(&column->listed, value);
  if (code == VS_ABSENT) return false;
  if (column->kind == VS_ORDERED || column->kind == VS_TREE) {
    uint16_t stored = value->stored;
    *value = vs_integer(code);
    value->stored = stored;
  }
  return true;
}

static double column_exact_steps(const vs_column *column, const vs_value *number) {
  return ((number->number - column->low.number) + (number->residue - column->low.residue)) /
         column->step;
}

double vs_column_steps(const vs_column *column, const vs_value *number) {
  return floor(column_exact_steps(column, number) + STEP_TOLERANCE);
}

vs_value vs_column_at_step(const vs_column *column, double steps) {
  int64_t low, offset, sum;
  vs_value distance = vs_real(steps * column->step);
  if (vs_value_integer(&column->low, &low) && vs_value_integer(&distance, &offset) &&
      !ckd_add(&sum, low, offset))
    return vs_integer(sum);
  /* 3 steps of 0.1 are 0.3, as the user would write it, and not 0.30000000000000004. */
  double near = column->low.number + distance.number, slack = column->step * STEP_TOLERANCE / 2;
  vs_value below = vs_real(near - slack), above = vs_real(near + slack);
  vs_value number = vs_below(&below, &above) ? vs_roundest(&below, &above, false) : vs_real(near);
  if (vs_below(&number, &column->low)) return column->low;
  return vs_below(&column->high, &number) ? column->high : number;
}

static bool column_spans(const vs_column *column, const vs_value *number) {
  return !vs_below(number, &column->low) && !vs_below(&column->high, number);
}

static bool column_on_grid(const vs_column *column, const vs_value *number) {
  if (column->step == 0) return true;
  double steps = column_exact_steps(column, number);
  return steps >= 0x1p52 || fabs(steps - (double)(int64_t)(steps + 0.5)) <= STEP_TOLERANCE;
}

static bool column_refuse_number(vs_context *context, const vs_column *column,
                                 const vs_value *value) {
  if (value->type != VS_NUMBER) return column_refuse_text(context, column, value);
  if (!column_spans(column, value))
    return vs_fail(context,
                   "%s is outside the range declared for column %.100s, %s to %s; correct the "
                   "value, or widen the range",
                   vs_quote(context, value).text, column->name,
                   vs_quote(context, &column->low).text, vs_quote(context, &column->high).text);
  vs_value step = vs_real(column->step);
  return vs_fail(context,
                 "%s is not on a step of %s from %s, as declared for column %.100s; round the "
                 "value, or leave the step out",
                 vs_quote(context, value).text, vs_quote(context, &step).text,
                 vs_quote(context, &column->low).text, column->name);
}

/* Settles what a numeral that could be read in two ways means here. */
static void column_settle_doubt(vs_context *context, const vs_column *column, vs_value *value) {
  bool verbatim = column->format.verbatim || column->kind == VS_FREE_TEXT;
  if (value->stored & VS_STORED_EXPONENT && verbatim) value->stored = VS_STORED_WORD;
  if (value->stored & VS_STORED_THOUSANDS && vs_rewrites(&column->format, VS_REWRITE_POINT_GROUPS))
    value->number = round(value->number * 1000);
  *value = vs_plainly(context, *value);
}

static bool column_read_scale(vs_context *context, const vs_column *column, vs_value *value) {
  const vs_format *format = &column->format;
  if (column->kind == VS_TIME) return vs_read_time(value);
  if (column->kind == VS_DATE) return vs_read_date(format, value);
  return vs_read_number(context, format, value) &&
         (!vs_column_has_domain(column) ||
          (column_spans(column, value) && column_on_grid(column, value)));
}

bool vs_column_read_unusual(const vs_column *column, vs_value *value, vs_pool *scratch) {
  if (value->stored & VS_STORED_DOUBTFUL) {
    column_settle_doubt(scratch->context, column, value);
    return vs_column_try_read(column, value, scratch);
  }
  if (value->stored & VS_STORED_MARKER) {
    if (vs_column_marks_missing(column)) {
      *value = (vs_value){.type = VS_MISSING, .stored = value->stored};
      return true;
    }
    value->stored = VS_STORED_WORD;
  }
  if (column->kind == VS_NOCASE && value->type == VS_TEXT &&
      !vs_fold_case(value, column->format.letters, scratch))
    return false;
  if (column->listed.count) return column_read_listed(column, value);
  if (column->kind == VS_FREE_TEXT) return value->type != VS_BLOB;
  if (column->kind == VS_JSON) return vs_is_json_object(value);
  if (!vs_is_scale(column->kind) || column_read_scale(scratch->context, column, value)) return true;
  if (!vs_is_marker(value)) return false;
  *value = (vs_value){.type = VS_MISSING, .stored = VS_STORED_MARKER};
  return true;
}

bool vs_column_refuse(vs_context *context, const vs_column *column, const vs_value *value) {
  if (!vs_ok(context)) return false;
  if (column->listed.count)
    return vs_fail(context,
                   "%s is not among the values declared for column %.100s; correct the value, or "
                   "add it to the declaration",
                   vs_quote(context, value).text, column->name);
  if (column->kind == VS_RANGE) return column_refuse_number(context, column, value);
  if (column->kind == VS_FREE_TEXT || column->kind == VS_JSON)
    return vs_fail(context,
                   "column %.100s takes %s but got %s; correct the value, pass NULL, or learn with "
                   "the column declared ignore",
                   column->name, column->kind == VS_JSON ? "JSON objects" : "text",
                   vs_quote(context, value).text);
  if (column->kind == VS_TIME)
    return vs_fail(context,
                   "column %.100s takes times of day but got %s; write them as in 17:05, 17:05:30 "
                   "or 5:05 PM",
                   column->name, vs_quote(context, value).text);
  return vs_fail(context, "column %.100s takes dates but got %s; write them as in %s%s",
                 column->name, vs_quote(context, value).text,
                 vs_layout_at(column->format.layout)->example,
                 column->format.layout || column->inferred
                     ? ""
                     : ", or add dates=dmy, dates=mdy or dates=ymd to the declaration for dates "
                       "of three numbers with the whole year. vs_fit reads other spellings too");
}

bool vs_column_admits(const vs_column *column, const vs_value *value) {
  if (value->type == VS_MISSING) return true;
  if (column->kind == VS_ORDERED || column->kind == VS_TREE)
    return value->type == VS_NUMBER && value->number >= 0 &&
           value->number < (double)column->listed.count && value->number == floor(value->number);
  if (column->listed.count) return vs_dictionary_find(&column->listed, value) != VS_ABSENT;
  if (!vs_is_scale(column->kind)) return true;
  return value->type == VS_NUMBER && (!vs_column_has_domain(column) || column_spans(column, value));
}

vs_value vs_column_shown(const vs_column *column, const vs_value *value, char room[VS_DATE_SIZE]) {
  if (value->type != VS_NUMBER) return *value;
  if (column->kind == VS_TIME) return vs_format_time(value->number, room);
  if (column->kind == VS_DATE) {
    vs_value date = vs_format_date(value->number, room);
    bool month = column->format.layout == VS_LAYOUT_YEAR_MONTH && date.size == 10 &&
                 !memcmp(date.text + 7, "-01", 3);
    return month ? vs_text(date.text, 7) : date;
  }
  if (column->kind == VS_ORDERED || column->kind == VS_TREE)
    return column->listed.values[(size_t)value->number];
  return *value;
}

vs_bound vs_column_cut(const vs_column *column, const vs_value *inside, const vs_value *outside) {
  bool lower = vs_below(outside, inside);
  const vs_value *low = lower ? outside : inside, *high = lower ? inside : outside;
  if (!vs_below(low, high)) return (vs_bound){*inside, false};
  if (vs_is_temporal(column->kind))
    return (vs_bound){vs_real(vs_roundest_date(low->number, high->number)), !lower};
  vs_value round = vs_roundest(low, high, lower);
  bool usable = column->kind != VS_ORDERED && column_on_grid(column, &round);
  return (vs_bound){usable ? round : *inside, false};
}

uint32_t vs_tree_join(const vs_column *column, uint32_t a, uint32_t b) {
  while (a != VS_ABSENT && (b < a || b > column->last[a])) a = column->parent[a];
  return a;
}
