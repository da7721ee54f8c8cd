/* A candidate pays for each choice that it embodies: its path, window, filter and measure. So a
** plain column wins a tie with a count, and a count with a sum.
**
** The simple candidates of a path come first, since its budget may run out: counts and unfiltered
** measures, and only then measures under each filter. */
#include "data/related/candidates.h"

#include "data/evidence.h"
#include "data/related/filters.h"

/* A week, a month, a quarter and a year, after no window at all. */
static const unsigned candidates_windows[] = {0, 365, 90, 30, 7};

/* For all paths together, in about nanoseconds. Each may also pass over its rows so many times. */
#define CANDIDATES_BUDGET 2000000000U
#define CANDIDATES_PASSES 100
/* Digits that a sum keeps after the point, or after the leading zeros of its greatest term. */
#define CANDIDATES_DECIMALS 6

typedef struct {
  vs_path_column column;
  bool is_flag, is_summable;
  unsigned decimals;
} candidates_measure;

typedef struct {
  vs_related_candidates *found;
  const vs_route *route;
  vs_path_trial along;
  uint64_t budget;
  vs_path_column *columns; /* of all the steps that are read */
  candidates_measure *measures;
  size_t column_count, measure_count;
  vs_selection recent, filtered;
  vs_totals *totals;             /* by entrance */
  double *values;                /* likewise */
  vs_related_candidates filters; /* the counts whose rows are still to be measured */
} candidates_job;

static bool candidates_append(vs_related_candidates *list, vs_related_candidate candidate) {
  if (!VS_RESERVE(list->pool, list->items, list->capacity, list->count + 1)) return false;
  list->items[list->count++] = candidate;
  return true;
}

static bool candidates_may_go_on(candidates_job *job) {
  job->found->cut_short |= job->along.work > job->budget;
  return job->along.work <= job->budget && vs_ok(job->found->pool->context);
}

static void candidates_offer(candidates_job *job, vs_related_candidate candidate, bool ordered) {
  candidate.promise = vs_trial_values(&job->along, job->values, ordered);
  if (candidate.promise.signature) candidates_append(job->found, candidate);
}

/* If not, a shorter path has the same feature. */
static bool candidates_needs_last_step(const vs_related *related) {
  size_t last = related->path->length - 1;
  const vs_step *step = &related->path->steps[last];
  return step->many || step->date || (related->filter.column && related->filter.step == last) ||
         (related->measure.column && related->measure.step == last);
}

static void candidates_total(candidates_job *job, const vs_selection *selection,
                             vs_path_column measure) {
  vs_path_trial *along = &job->along;
  vs_joined_column column = vs_join_column(&along->join, measure);
  const size_t *starts = selection->starts;
  for (size_t e = 0; e < along->entrance_count; e++)
    job->totals[e] = vs_join_total(&along->join, column, selection->tuples.rows + starts[e],
                                   starts[e + 1] - starts[e]);
  along->work += measure.column ? 4 * selection->tuples.size : 0;
  vs_work(along->pool->context, 4 * selection->tuples.size);
}

static void candidates_aggregate(candidates_job *job, vs_related_candidate candidate,
                                 vs_aggregate aggregate) {
  candidate.related.aggregate = aggregate;
  for (size_t e = 0; e < job->along.entrance_count; e++)
    job->values[e] = vs_aggregate_of(&candidate.related, &job->totals[e]);
  candidates_offer(job, candidate, true);
}

static void candidates_count(candidates_job *job, const vs_selection *selection,
                             vs_related_candidate candidate) {
  if (!candidates_needs_last_step(&candidate.related)) return;
  candidates_total(job, selection, (vs_path_column){0});
  candidates_aggregate(job, candidate, VS_ROW_COUNT);
}

static void candidates_measure_all(candidates_job *job, const vs_selection *selection,
                                   vs_related_candidate candidate) {
  vs_related *related = &candidate.related;
  candidate.nats += vs_ln(1 + 4 * (double)job->measure_count);
  for (size_t m = 0; m < job->measure_count && candidates_may_go_on(job); m++) {
    const candidates_measure *measure = &job->measures[m];
    related->measure = measure->column;
    related->decimals = 0;
    bool filters_itself = related->filter.column == related->measure.column;
    if (!candidates_needs_last_step(related) || (filters_itself && measure->is_flag)) continue;
    candidates_total(job, selection, measure->column);
    if (!measure->is_flag && !filters_itself) {
      candidates_aggregate(job, candidate, VS_MINIMUM);
      candidates_aggregate(job, candidate, VS_MAXIMUM);
    }
    related->decimals = measure->decimals;
    if (measure->is_summable) candidates_aggregate(job, candidate, VS_SUM);
    candidates_aggregate(job, candidate, VS_MEAN);
  }
}

/* Each count comes after the window's. */
static void candidates_filter_all(candidates_job *job, const vs_selection *selection,
                                  vs_related_candidate window) {
  vs_filter filters[VS_MAX_FILTERS];
  for (size_t c = 0; c < job->column_count && candidates_may_go_on(job); c++) {
    vs_related_candidate candidate = window;
    candidate.related.filter = job->columns[c];
    if (!job->measure_count && !candidates_needs_last_step(&candidate.related)) continue;
    size_t count = vs_choose_filters(&job->along, selection, job->columns[c], filters);
    for (size_t f = 0; f < count && candidates_may_go_on(job); f++) {
      candidate.related.test = filters[f].test;
      candidate.nats = window.nats + vs_ln(1 + (double)job->column_count) + filters[f].nats;
      if (!vs_trial_select(&job->along, selection, &candidate.related, &job->filtered)) return;
      candidates_count(job, &job->filtered, candidate);
      if (!filters[f].test.negated) candidates_append(&job->filters, candidate);
    }
  }
}

static void candidates_of_children(candidates_job *job, vs_related_candidate plain) {
  vs_path_trial *along = &job->along;
  size_t windows =
      vs_path_dated_step(&job->route->path) == SIZE_MAX ? 1 : VS_COUNT(candidates_windows);
  for (size_t w = 0, size = 0; w < windows && candidates_may_go_on(job); w++) {
    vs_related_candidate window = plain;
    window.related.days = candidates_windows[w];
    window.nats += w ? vs_ln((double)windows) : 0;
    if (!vs_trial_select(along, &along->all, &window.related, &job->recent)) return;
    if (job->recent.tuples.size == size) continue;
    size = job->recent.tuples.size;
    candidates_count(job, &job->recent, window);
    candidates_measure_all(job, &job->recent, window);
    candidates_filter_all(job, &job->recent, window);
  }
  unsigned days = UINT32_MAX;
  for (size_t f = 0; job->measure_count && f < job->filters.count && candidates_may_go_on(job);
       f++) {
    const vs_related_candidate *filter = &job->filters.items[f];
    if (filter->related.days != days) {
      days = plain.related.days = filter->related.days;
      vs_trial_select(along, &along->all, &plain.related, &job->recent);
    }
    if (vs_trial_select(along, &job->recent, &filter->related, &job->filtered))
      candidates_measure_all(job, &job->filtered, *filter);
  }
}

static void candidates_of_parent(candidates_job *job, vs_related_candidate candidate) {
  const vs_selection *all = &job->along.all;
  candidate.nats += vs_ln(1 + (double)job->column_count);
  for (size_t c = 0; c < job->column_count && vs_ok(job->found->pool->context); c++) {
    const double *numbers = vs_join_column(&job->along.join, job->columns[c]).numbers;
    for (size_t e = 0; e < job->along.entrance_count; e++)
      job->values[e] =
          all->starts[e] < all->starts[e + 1] ? numbers[all->tuples.rows[all->starts[e]]] : NAN;
    candidate.related.measure = job->columns[c];
    candidates_offer(job, candidate, vs_is_scale(job->columns[c].column->column.kind));
  }
}

/* Looks at a number's values in the rows that are reached. */
static candidates_measure candidates_examine(const candidates_job *job, vs_path_column place) {
  const vs_path_trial *along = &job->along;
  const vs_tuples *tuples = &along->all.tuples;
  vs_joined_column column = vs_join_column(&along->join, place);
  vs_totals totals = vs_join_total(&along->join, column, tuples->rows, tuples->size);
  bool whole = true, two_valued = true;
  for (size_t at = column.place; at < tuples->size; at += along->join.width) {
    double value = column.numbers[tuples->rows[at]];
    whole &= isnan(value) || value == floor(value);
    two_valued &= !(value > totals.minimum && value < totals.maximum);
  }
  /* A sum of flags is a count under a filter, and one of years is a count in disguise. */
  double size = VS_MAX(fabs(totals.minimum), fabs(totals.maximum));
  candidates_measure measure = {place, two_valued && totals.minimum == 0 && totals.maximum == 1};
  measure.is_summable = !measure.is_flag && totals.maximum - totals.minimum > 0.1 * size;
  if (whole) return measure;
  for (measure.decimals = CANDIDATES_DECIMALS; measure.decimals <= VS_MAX_DECIMALS;
       measure.decimals++) {
    if (size >= 0.1) break;
    size *= 10;
  }
  if (measure.decimals > VS_MAX_DECIMALS) measure.decimals = 0;
  return measure;
}

static bool candidates_prepare(candidates_job *job) {
  vs_path_trial *along = &job->along;
  const vs_route *route = job->route;
  size_t room = 0;
  for (size_t s = along->join.first; s < route->path.length; s++) room += route->usable[s]->count;
  job->columns = VS_NEW(along->pool, vs_path_column, room);
  job->measures = VS_NEW(along->pool, candidates_measure, room);
  job->totals = VS_NEW(along->pool, vs_totals, along->entrance_count);
  job->values = VS_NEW(along->pool, double, along->entrance_count);
  /* Those of the last step go first. */
  for (size_t s = route->path.length; s-- > along->join.first;)
    for (size_t c = 0;
         c < route->usable[s]->count && vs_work(along->pool->context, 10 * along->all.tuples.size);
         c++) {
      vs_path_column column = job->columns[job->column_count++] =
          (vs_path_column){&route->usable[s]->columns[c], s};
      if (column.column->column.kind == VS_RANGE)
        job->measures[job->measure_count++] = candidates_examine(job, column);
    }
  return vs_ok(along->pool->context);
}

bool vs_add_related_candidates(vs_graph *graph, const vs_route *route, vs_trial *trial,
                               vs_related_candidates *candidates) {
  vs_pool scratch = vs_pool_for(candidates->pool->context);
  candidates_job job = {candidates, route, .filters.pool = &scratch};
  size_t rivals = 0;
  while (rivals < graph->route_count && graph->routes[rivals].path.length <= route->path.length)
    rivals++;
  vs_related_candidate plain = {{&route->path}, vs_ln(1 + (double)rivals)};
  bool feasible = vs_trial_path(&scratch, trial, &graph->database, &route->path, &job.along) &&
                  candidates_prepare(&job);
  job.budget = CANDIDATES_BUDGET / graph->route_count +
               (uint64_t)CANDIDATES_PASSES * job.along.all.tuples.size;
  if (feasible && route->path.steps[job.along.join.first].many)
    candidates_of_children(&job, plain);
  else if (feasible)
    candidates_of_parent(&job, plain);
  vs_pool_clear(&scratch);
  return feasible && vs_ok(scratch.context);
}
