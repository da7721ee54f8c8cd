#include "families/scene/graph.h"

#include "base/sort.h"

/* In steps of about a nanosecond. */
#define CANONICAL_BUDGET 1000000000
/* What canonical_search() returns unless the search should back up further. */
#define CANONICAL_GO_ON SIZE_MAX

/* Parts that are still alike share a colour: the first of the numbers that they will get. */
typedef struct {
  uint8_t of[VS_MAX_PARTS + 1]; /* by part; VS_NO_PART keeps its number */
} part_colours;

typedef struct {
  part_colours numbers;
  uint8_t path[VS_MAX_PARTS]; /* by depth: the part that was singled out */
} part_numbering;

typedef struct {
  vs_pool *pool;
  const vs_scene *scene;
  uint16_t *kinds; /* by link: the first link that differs only in its parts */
  uint32_t *list;  /* scratch: kind, subject and object of each link */
  uint8_t path[VS_MAX_PARTS];
  /* By depth and part: a lower part that a symmetry fixing the path maps it to, or itself. */
  uint8_t orbits[VS_MAX_PARTS][VS_MAX_PARTS];
  vs_dictionary lists;        /* those seen */
  part_numbering *numberings; /* by code in `lists` */
  size_t capacity;
  /* Only the paths whose traces are least, depth by depth, can win. */
  uint64_t least_traces[VS_MAX_PARTS + 1];
  size_t traced; /* how many depths have one */
  size_t least;  /* the code of the least list among those paths, or SIZE_MAX */
  uint64_t work;
} canonical_job;

static bool canonical_work(canonical_job *job, uint64_t units) {
  job->work += units;
  if (job->work > CANONICAL_BUDGET)
    vs_fail(job->pool->context, "the parts of a scene are so alike that telling them apart would "
                                "pass the limit on work; give them types with isa links");
  return vs_work(job->pool->context, units);
}

/* Splits colours by the colours of neighbours, as long as that helps. Returns the first colour
** that is still shared, or VS_NO_PART, and sets `trace` to a hash of the outcome. Hashes that
** collide only leave more to the search. */
static unsigned canonical_refine(canonical_job *job, part_colours *colours, uint64_t *trace) {
  const vs_scene *scene = job->scene;
  for (;;) {
    uint64_t around[VS_MAX_PARTS + 1] = {0};
    for (size_t i = 0; i < scene->link_count; i++) {
      const vs_scene_link *link = &scene->links[i];
      uint64_t kind = (uint64_t)(job->kinds[i] + 1) << 16 | (link->subject == link->object) << 9;
      around[link->subject] += vs_mix(kind | colours->of[link->object]);
      around[link->object] += vs_mix(kind | 1U << 8 | colours->of[link->subject]);
    }
    part_colours before = *colours;
    unsigned shared = VS_NO_PART;
    *trace = 0;
    for (size_t a = 0; a < scene->part_count; a++) *trace += vs_mix(around[a] + before.of[a]);
    for (size_t a = 0; a < scene->part_count; a++)
      for (size_t b = 0; b < scene->part_count; b++) {
        if (a == b || before.of[a] != before.of[b]) continue;
        colours->of[a] += around[b] < around[a];
        shared = VS_MIN(shared, before.of[a]);
      }
    size_t cost = 5 * scene->link_count + scene->part_count * scene->part_count;
    if (!canonical_work(job, cost) || !memcmp(&before, colours, sizeof before)) return shared;
  }
}

static int canonical_entry_order(const void *a, const void *b, const void *) {
  return VS_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Fills in the list of links under a numbering, and returns it as a blob. */
static vs_value canonical_list(const canonical_job *job, const part_colours *numbers) {
  const vs_scene *scene = job->scene;
  for (size_t i = 0; i < scene->link_count; i++)
    job->list[i] = (uint32_t)job->kinds[i] << 16 |
                   (uint32_t)numbers->of[scene->links[i].subject] << 8 |
                   numbers->of[scene->links[i].object];
  vs_sort(job->pool->context, job->list, scene->link_count, sizeof *job->list,
          canonical_entry_order, NULL);
  return vs_blob(job->list, scene->link_count * sizeof *job->list);
}

static unsigned canonical_orbit(const uint8_t *orbits, unsigned part) {
  while (orbits[part] != part) part = orbits[part];
  return part;
}

/* Records the symmetry between the present numbering and an earlier one with the same list.
** Returns the depth where their paths fork: what is left below it mirrors what has been seen. */
static size_t canonical_note_symmetry(canonical_job *job, const part_colours *numbers,
                                      const part_numbering *earlier) {
  size_t fork = 0, parts = job->scene->part_count;
  while (job->path[fork] == earlier->path[fork]) fork++;
  uint8_t numbered[VS_MAX_PARTS] = {0};
  for (size_t part = 0; part < parts; part++) numbered[earlier->numbers.of[part]] = (uint8_t)part;
  for (size_t depth = 0; depth <= fork; depth++)
    for (unsigned part = 0; part < parts; part++) {
      unsigned a = canonical_orbit(job->orbits[depth], part);
      unsigned b = canonical_orbit(job->orbits[depth], numbered[numbers->of[part]]);
      job->orbits[depth][VS_MAX(a, b)] = (uint8_t)VS_MIN(a, b);
    }
  return fork;
}

static size_t canonical_reach(canonical_job *job, const part_colours *numbers) {
  vs_value list = canonical_list(job, numbers);
  size_t seen = job->lists.count;
  uint32_t code = vs_dictionary_add(job->pool, &job->lists, &list);
  if (code < seen) return canonical_note_symmetry(job, numbers, &job->numberings[code]);
  if (!canonical_work(job, 2000 + 20 * list.size) ||
      !VS_RESERVE(job->pool, job->numberings, job->capacity, seen + 1))
    return 0;
  job->numberings[code].numbers = *numbers;
  memcpy(job->numberings[code].path, job->path, sizeof job->path);
  if (job->least == SIZE_MAX || vs_value_compare(&list, &job->lists.values[job->least]) < 0)
    job->least = code;
  return CANONICAL_GO_ON;
}

/* Returns the depth to back up to. */
static size_t canonical_search(canonical_job *job, size_t depth, part_colours colours) {
  size_t parts = job->scene->part_count;
  uint64_t trace;
  unsigned shared = canonical_refine(job, &colours, &trace);
  if (depth < job->traced && trace > job->least_traces[depth]) return CANONICAL_GO_ON;
  if (depth >= job->traced || trace < job->least_traces[depth]) {
    job->least_traces[depth] = trace;
    job->traced = depth + 1;
    job->least = SIZE_MAX;
  }
  if (shared == VS_NO_PART) return canonical_reach(job, &colours);
  for (size_t part = 0; part < parts; part++) job->orbits[depth][part] = (uint8_t)part;
  for (size_t part = 0; part < parts && vs_ok(job->pool->context); part++) {
    if (colours.of[part] != shared || job->orbits[depth][part] != part) continue;
    part_colours singled = colours;
    for (size_t other = 0; other < parts; other++)
      singled.of[other] += other != part && colours.of[other] == shared;
    job->path[depth] = (uint8_t)part;
    size_t back = canonical_search(job, depth + 1, singled);
    if (back < depth) return back;
  }
  return CANONICAL_GO_ON;
}

vs_value vs_canonical_scene(vs_pool *pool, const vs_scene *scene) {
  size_t count = scene->link_count;
  canonical_job job = {pool, scene, VS_NEW(pool, uint16_t, count), VS_NEW(pool, uint32_t, count)};
  vs_scene renumbered = {VS_NEW(pool, vs_scene_link, count), count, scene->part_count, NULL};
  if (!job.kinds || !job.list || !renumbered.links) return vs_missing();
  for (size_t i = 1; i < count; i++)
    job.kinds[i] =
        vs_links_alike(&scene->links[i], &scene->links[i - 1]) ? job.kinds[i - 1] : (uint16_t)i;
  canonical_search(&job, 0, (part_colours){.of[VS_NO_PART] = VS_NO_PART});
  if (!vs_ok(pool->context)) return vs_missing();
  const char *least = job.lists.values[job.least].text;
  for (size_t i = 0; i < count; i++) {
    uint32_t entry;
    memcpy(&entry, least + i * sizeof entry, sizeof entry);
    renumbered.links[i] = scene->links[i];
    renumbered.links[i].subject = (uint8_t)(entry >> 8);
    renumbered.links[i].object = (uint8_t)entry;
  }
  vs_buffer bytes = vs_buffer_in(pool);
  vs_put_scene(&bytes, &renumbered);
  return vs_ok(pool->context) ? vs_blob(bytes.bytes, bytes.size) : vs_missing();
}
