/* Sizes and votes. The search cuts the space into *cells*: disjoint regions that are within the
** allowance throughout, and so can be counted axis by axis.
**
** Where there are too many, it goes again with a bounded number of open regions, dropping the rest
** at random and weighting up the survivors (stochastic enumeration). The sum is then an unbiased
** estimate. */
#include "families/tolerant/concept.h"
#include "families/tolerant/volume.h"

#define CELLS_EXACT_BUDGET 400000000
#define CELLS_EXACT_CELLS 32768
#define CELLS_SAMPLE_BUDGET 600000000
#define CELLS_SAMPLE_REGIONS 2048
#define CELLS_SAMPLE_CELLS 1024

/* Regions, each with the number of hypotheses that it stands for. */
typedef struct {
  vs_regions regions;
  struct {
    vs_wide mass;  /* its volume times its weight */
    double weight; /* one over the chance that it was sampled */
  } *counts;
  size_t capacity;
} cells_list;

struct vs_tolerant_cells {
  vs_grid *grid;
  cells_list cells;
  vs_wide total;
  bool exact;
  vs_cell_voter *voter;
};

typedef struct {
  vs_region_search search;
  const vs_grid *grid;
  cells_list open, next, cells;
  vs_regions halves;
  uint64_t random;
} cells_job;

static void cells_push(vs_region_search *search, cells_list *list, const vs_level *region,
                       vs_wide mass, double weight) {
  size_t at = list->regions.count;
  if (!VS_RESERVE(search->pool, list->counts, list->capacity, at + 1)) return;
  list->counts[at].mass = mass;
  list->counts[at].weight = weight;
  vs_regions_push(search, &list->regions, region, region + search->lattice->chain_count);
}

/* The mass below which regions are kept only by chance, so that about `most` are left. */
static vs_wide cells_threshold(const cells_list *list, size_t most) {
  vs_wide threshold = vs_wide_of(0);
  for (size_t known = SIZE_MAX, round = 0; round < 32; round++) {
    vs_wide light = vs_wide_of(0);
    size_t heavy = 0;
    for (size_t i = 0; i < list->regions.count; i++)
      if (round && vs_wide_ratio(list->counts[i].mass, threshold) > 1)
        heavy++;
      else
        light = vs_wide_add(light, list->counts[i].mass);
    if (heavy == known || heavy >= most) break;
    known = heavy;
    threshold = vs_wide_times(light, 1 / (double)(most - heavy));
  }
  return threshold;
}

/* Systematic sampling, in proportion to mass. */
static void cells_thin(cells_job *job, cells_list *list, size_t most) {
  if (list->regions.count <= most) return;
  const vs_code_lattice *lattice = job->search.lattice;
  vs_wide threshold = cells_threshold(list, most);
  double credit = vs_random_share(&job->random);
  size_t kept = 0;
  for (size_t i = 0; i < list->regions.count && vs_region_search_work(&job->search, 100); i++) {
    double chance = VS_MIN(vs_wide_ratio(list->counts[i].mass, threshold), 1);
    credit += chance;
    if (credit < 1) continue;
    credit -= 1;
    memmove(vs_region_at(lattice, &list->regions, kept), vs_region_at(lattice, &list->regions, i),
            2 * lattice->chain_count * sizeof(vs_level));
    list->counts[kept].mass = chance < 1 ? threshold : list->counts[i].mass;
    list->counts[kept++].weight = list->counts[i].weight / chance;
  }
  list->regions.count = kept;
}

/* Narrows a region, and files it as a cell, or files its halves as open. */
static void cells_file_region(cells_job *job, vs_level *region, double weight) {
  vs_region_search *search = &job->search;
  if (!vs_region_narrow(search, region)) return;
  vs_wide mass = vs_wide_times(vs_region_volume(job->grid, region), weight);
  job->halves.count = 0;
  if (mass.high == 0) return;
  if (!vs_region_branch(search, region, &job->halves))
    cells_push(search, &job->cells, region, mass, weight);
  for (size_t i = 0; i < job->halves.count; i++) {
    vs_level *half = vs_region_at(search->lattice, &job->halves, i);
    mass = vs_wide_times(vs_region_volume(job->grid, half), weight);
    if (mass.high > 0) cells_push(search, &job->next, half, mass, weight);
  }
  vs_region_search_work(search, 20 * search->lattice->chain_count);
}

/* The most regions, up to `wanted`, that memory allows in each of the job's lists. */
static size_t cells_room(const cells_job *job, size_t wanted) {
  while (!vs_regions_fit(job->search.lattice, 2 * wanted)) wanted /= 2;
  return wanted;
}

/* Finds the cells, a generation of regions at a time. Returns false if it has to give up. */
static bool cells_run(cells_job *job, bool sampling) {
  vs_region_search *search = &job->search;
  const vs_code_lattice *lattice = search->lattice;
  uint64_t deadline = search->spent + (sampling ? CELLS_SAMPLE_BUDGET : CELLS_EXACT_BUDGET);
  size_t most = cells_room(job, sampling ? CELLS_SAMPLE_REGIONS : CELLS_EXACT_CELLS);
  job->open.regions.count = job->next.regions.count = job->cells.regions.count = 0;
  vs_level *root = vs_new_levels(search->pool, lattice, 2);
  if (!root) return false;
  vs_copy_levels(lattice, root + lattice->chain_count, lattice->ceiling);
  cells_file_region(job, root, 1);
  while (job->next.regions.count && vs_ok(search->pool->context)) {
    cells_list emptied = job->open;
    job->open = job->next;
    job->next = emptied;
    job->next.regions.count = 0;
    uint64_t start = search->spent;
    for (size_t i = 0; i < job->open.regions.count; i++) {
      bool crowded = !sampling && job->cells.regions.count + job->next.regions.count > most;
      if (crowded || search->spent >= deadline) return false;
      cells_file_region(job, vs_region_at(lattice, &job->open.regions, i),
                        job->open.counts[i].weight);
    }
    if (!sampling) continue;
    /* Leaves enough of the budget for a cut or two more of every chain. */
    uint64_t each = (search->spent - start) / job->open.regions.count + 1;
    uint64_t left = deadline - VS_MIN(deadline, search->spent);
    cells_thin(job, &job->next, VS_MIN(most, left / each / (2 * lattice->chain_count) + 2));
    if (job->cells.regions.count > 2 * most) cells_thin(job, &job->cells, most);
  }
  return vs_ok(search->pool->context);
}

static vs_tolerant_cells *cells_new(vs_tolerant *model) {
  vs_pool *pool = model->pool, scratch = vs_pool_for(pool->context);
  vs_tolerant_cells *counted = VS_NEW(pool, vs_tolerant_cells, 1);
  if (!counted) return NULL;
  counted->grid = vs_grid_new(pool, model->lattice);
  cells_job job = {.grid = counted->grid};
  if (vs_ok(pool->context) && vs_tolerant_search(model, &scratch, &job.search)) {
    /* There are at least as many cells as closed hypotheses. */
    counted->exact = model->closed.complete && cells_run(&job, false);
    if (!counted->exact && !cells_run(&job, true)) job.cells.regions.count = 0;
    if (!counted->exact) cells_thin(&job, &job.cells, CELLS_SAMPLE_CELLS);
    job.search.pool = pool;
  }
  for (size_t i = 0; i < job.cells.regions.count && vs_ok(pool->context); i++) {
    cells_push(&job.search, &counted->cells, vs_region_at(model->lattice, &job.cells.regions, i),
               job.cells.counts[i].mass, job.cells.counts[i].weight);
    counted->total = vs_wide_add(counted->total, job.cells.counts[i].mass);
  }
  vs_pool_clear(&scratch);
  double *shares = VS_NEW(pool, double, counted->cells.regions.count);
  for (size_t i = 0; shares && i < counted->cells.regions.count; i++)
    shares[i] = vs_wide_ratio(counted->cells.counts[i].mass, counted->total);
  counted->voter =
      vs_cell_voter_new(pool, model->lattice, counted->grid, &counted->cells.regions, shares);
  return vs_ok(pool->context) ? counted : NULL;
}

static const vs_tolerant_cells *cells_of(vs_tolerant *model) {
  if (!model->counted) model->counted = cells_new(model);
  return model->counted;
}

const vs_column *vs_tolerant_open_column(const vs_tolerant *model) {
  /* If all the positives may be wrong, a hypothesis can name a value that no example had. */
  for (size_t c = 0; model->totals[1] <= model->allowance && c < model->lattice->width; c++) {
    const vs_code_axis *axis = &model->lattice->axes[c];
    if (axis->nested && !axis->column->listed.count) return axis->column;
  }
  return NULL;
}

const vs_column *vs_tolerant_endless_column(const vs_tolerant *model) {
  for (size_t c = 0; c < model->lattice->width; c++) {
    const vs_code_axis *axis = &model->lattice->axes[c];
    if (axis->shape == VS_SHAPE_INTERVAL && axis->column->step == 0) return axis->column;
  }
  return vs_tolerant_open_column(model);
}

vs_size vs_tolerant_size(vs_tolerant *model) {
  const vs_tolerant_cells *counted = vs_tolerant_endless_column(model) ? NULL : cells_of(model);
  /* A sample that found nothing says nothing. */
  if (!counted || (!counted->exact && counted->total.high == 0))
    return (vs_size){VS_SIZE_UNDEFINED};
  return vs_size_of(counted->total, counted->exact);
}

double vs_tolerant_vote(vs_tolerant *model, const vs_value *row) {
  vs_verdict verdict = vs_tolerant_covers(model, row);
  const vs_tolerant_cells *counted = verdict == VS_UNDECIDED ? cells_of(model) : NULL;
  if (!counted) return verdict == VS_YES;
  /* With no cell to go by, all that is known is what the best rule says. */
  if (counted->total.high == 0) return vs_predicate_holds(&model->rule, row) ? 0.75 : 0.25;
  return vs_undecided_vote(vs_cell_voter_share(counted->voter, model->core, row));
}
