#include "families/scene/description.h"

#include "base/bitset.h"
#include "base/sort.h"
#include "families/scene/alignment.h"

/* The demands that one negative example can give. */
#define RESTRICT_MAX_ROUNDS 32
/* The work of one pass, in steps of about a nanosecond: so much, and more for each example. */
#define RESTRICT_BUDGET 500000000
#define RESTRICT_BUDGET_EACH 200000

/* How a positive matches the whole description. */
typedef struct {
  bool known;
  uint8_t roles[VS_MAX_PARTS + 1]; /* by part of the scene; VS_NO_PART keeps its number */
} positive_match;

typedef struct {
  const vs_scene_language *language;
  vs_description *description;
  vs_scenes positives;
  positive_match *matches; /* by positive */
  size_t refuter;          /* the positive that refuted a link last, and so is tried first */
  int64_t budget;
  uint64_t
      structure; /* the parts of the description that relations join, or all if there are none */
  vs_description refuted; /* links that some positive cannot do without */
  vs_pool scratch, trial; /* for one near miss, and for one positive */
  const vs_scene *scene;  /* the near miss at hand */
  vs_alignment alignment;
  uint16_t *differences; /* the conditions that it fails */
  size_t count;
} restriction;

typedef struct {
  const vs_scene *scene;
  size_t distance;
} near_miss;

static size_t restrict_find(const vs_description *description, const vs_scene_condition *link) {
  size_t at = 0;
  while (at < description->condition_count &&
         !vs_same_condition(&description->conditions[at], link))
    at++;
  vs_work(description->pool->context, 2 * at);
  return at;
}

static bool restrict_has_link(const vs_scene *scene, const positive_match *match,
                              const vs_scene_condition *condition) {
  for (const vs_scene_link *link = scene->links; link < scene->links + scene->link_count; link++)
    if (match->roles[link->subject] == condition->subject &&
        match->roles[link->object] == condition->object &&
        vs_value_equal(&link->relation, &condition->relation) &&
        vs_condition_accepts(condition, &link->value))
      return true;
  return false;
}

/* Whether a positive still matches the whole description, now that a link is to be absent. */
static bool restrict_still_matches(restriction *job, size_t index, const vs_scene_condition *link) {
  const vs_scene *scene = &job->positives.scenes[index];
  positive_match *match = &job->matches[index];
  job->budget -= (int64_t)scene->link_count;
  if (!vs_work(job->trial.context, 10 + scene->link_count)) return false;
  if (match->known && !restrict_has_link(scene, match, link)) return true;
  vs_pool_reset(&job->trial);
  vs_alignment whole =
      vs_align(vs_pair_with_scene(&job->trial, job->description, scene), VS_ALIGN_WHOLE);
  job->budget -= (int64_t)whole.work;
  if (!whole.found) return false;
  match->known = true;
  for (unsigned part = 0; part < scene->part_count; part++)
    match->roles[part] = vs_role_of(job->description, &whole, part);
  match->roles[VS_NO_PART] = VS_NO_PART;
  return true;
}

static bool restrict_positives_match(restriction *job, const vs_scene_condition *link) {
  for (size_t i = 0; i < job->positives.count; i++) {
    if (job->budget < 0 || !restrict_still_matches(job, job->refuter, link)) return false;
    job->refuter = (job->refuter + 1) % job->positives.count;
  }
  return true;
}

/* Notes a link of the near miss as a difference, in the given role at least, unless forbidding it
** would shut a positive out. */
static void restrict_forbid(restriction *job, vs_scene_condition link, vs_condition_role role) {
  vs_description *description = job->description;
  size_t at = restrict_find(description, &link), before = description->condition_count;
  link.role = VS_SUSPECT_LINK;
  if (restrict_find(&job->refuted, &link) < job->refuted.condition_count ||
      (at == before && (at == VS_MAX_CONDITIONS || !vs_add_condition(description, &link))) ||
      description->conditions[at].role == VS_PRESENT)
    return;
  vs_condition_role *held = &description->conditions[at].role;
  if (at == before || *held > role) {
    *held = VS_ABSENT_LINK;
    bool sound = restrict_positives_match(job, &link);
    *held = sound ? role : VS_SUSPECT_LINK;
    if (!sound) {
      description->condition_count = before;
      vs_add_condition(&job->refuted, &link);
      return;
    }
  }
  job->differences[job->count++] = (uint16_t)at;
}

/* Whether a link that is to be present runs the other way in the near miss. */
static bool restrict_is_reversed(const restriction *job, const vs_scene_condition *condition) {
  const vs_scene *scene = job->scene;
  const uint8_t *image = job->alignment.image;
  vs_work(job->scratch.context, scene->link_count);
  if (condition->role != VS_PRESENT || condition->object == VS_NO_PART) return false;
  for (const vs_scene_link *link = scene->links; link < scene->links + scene->link_count; link++)
    if (link->subject == image[condition->object] && link->object == image[condition->subject] &&
        vs_value_equal(&link->relation, &condition->relation))
      return true;
  return false;
}

static bool restrict_same_parts(const vs_scene_condition *a, const vs_scene_condition *b) {
  return (a->subject == b->subject && a->object == b->object) ||
         (a->subject == b->object && a->object == b->subject);
}

/* Whether a link only stands in the place of one of the first `missing` differences: another value
** of the same attribute, another property of the same part, or another relation between the same
** two. Such a swap is one difference, not two. */
static bool restrict_is_stand_in(const restriction *job, size_t missing,
                                 const vs_scene_condition *link) {
  for (size_t i = 0; i < missing; i++) {
    const vs_scene_condition *lacked = &job->description->conditions[job->differences[i]];
    if (restrict_same_parts(lacked, link) && lacked->column == link->column &&
        (vs_value_equal(&lacked->relation, &link->relation) || !restrict_is_reversed(job, lacked)))
      return true;
  }
  return false;
}

static uint64_t restrict_structure(const vs_description *description) {
  uint64_t joined = 0;
  for (size_t i = 0; i < description->condition_count; i++) {
    const vs_scene_condition *link = &description->conditions[i];
    if (link->object == VS_NO_PART) continue;
    vs_set_bit(&joined, link->subject);
    vs_set_bit(&joined, link->object);
  }
  return joined ? joined : ~(uint64_t)0;
}

static bool restrict_is_stranger(const restriction *job, unsigned part) {
  return part == VS_OTHER_PART || !vs_bit(&job->structure, part);
}

/* Notes the extra links of a near miss that have `strangers` ends outside the structure, where an
** attribute or a property of such a part counts as two. */
static void restrict_note_extras(restriction *job, size_t missing, int strangers) {
  const vs_scene *scene = job->scene;
  const vs_alignment *alignment = &job->alignment;
  vs_context *context = job->scratch.context;
  for (size_t i = 0; i < scene->link_count && vs_work(context, 100 + missing); i++) {
    vs_scene_condition link = vs_condition_of(job->language, &scene->links[i]);
    link.subject = vs_role_of(job->description, alignment, link.subject);
    if (link.object != VS_NO_PART)
      link.object = vs_role_of(job->description, alignment, link.object);
    unsigned far_end = link.object == VS_NO_PART ? link.subject : link.object;
    if (restrict_is_stranger(job, link.subject) + restrict_is_stranger(job, far_end) == strangers &&
        !restrict_is_stand_in(job, missing, &link))
      restrict_forbid(job, link, missing ? VS_SUSPECT_LINK : VS_ABSENT_LINK);
  }
}

/* Whether some differences are one link, or a link and its reverse, as touching is often
** written. */
static bool restrict_is_one_difference(const restriction *job, const uint16_t *differences,
                                       size_t count) {
  if (count != 2) return count == 1;
  const vs_scene_condition *a = &job->description->conditions[differences[0]];
  const vs_scene_condition *b = &job->description->conditions[differences[1]];
  return a->object == b->subject && a->subject == b->object &&
         (a->role == VS_PRESENT) == (b->role == VS_PRESENT) &&
         vs_value_equal(&a->relation, &b->relation);
}

/* A near miss that escapes its own demand in mirror image, with left and right swapped, shows its
** one difference again. That is the lesson, and the reversed links are not. */
static void restrict_forgive_mirroring(restriction *job) {
  uint16_t left[3];
  size_t count = 0;
  for (size_t i = 0; i < job->count && count < VS_COUNT(left); i++)
    if (!restrict_is_reversed(job, &job->description->conditions[job->differences[i]]))
      left[count++] = job->differences[i];
  if (!restrict_is_one_difference(job, left, count)) return;
  memcpy(job->differences, left, count * sizeof *left);
  job->count = count;
}

static int restrict_index_order(const void *a, const void *b, const void *) {
  return VS_ORDER(*(const uint16_t *)a, *(const uint16_t *)b);
}

/* Turns the differences into demands, and returns whether any is new. */
static bool restrict_demand(restriction *job) {
  vs_description *description = job->description;
  if (!job->count || description->demand_count + 2 > VS_MAX_DEMANDS) return false;
  if (!restrict_is_one_difference(job, job->differences, job->count))
    return vs_add_demand(description, (vs_scene_demand){job->differences, job->count});
  bool added = false;
  for (size_t i = 0; i < job->count; i++) {
    vs_scene_condition *condition = &description->conditions[job->differences[i]];
    uint16_t only = job->differences[i];
    size_t count = job->count;
    if (condition->role == VS_SUSPECT_LINK) restrict_forbid(job, *condition, VS_ABSENT_LINK);
    job->count = count;
    if (condition->role != VS_SUSPECT_LINK)
      added |= vs_add_demand(description, (vs_scene_demand){&only, 1});
  }
  return added;
}

/* Aligns a negative example, and notes the links that it lacks. */
static void restrict_align(restriction *job, const vs_scene *scene) {
  vs_pool_reset(&job->scratch);
  vs_scene_pair *pair = vs_pair_with_scene(&job->scratch, job->description, scene);
  job->scene = scene;
  job->alignment = vs_align(pair, VS_ALIGN_ALLOWED);
  job->budget -= (int64_t)job->alignment.work;
  job->count = 0;
  for (size_t i = 0; job->alignment.found && i < job->description->condition_count; i++)
    if (job->description->conditions[i].role == VS_PRESENT &&
        !vs_condition_holds(pair, &job->alignment, i))
      job->differences[job->count++] = (uint16_t)i;
}

/* Learns from the closest alignment that is left. Returns whether there may be more to learn. */
static bool restrict_by(restriction *job, const vs_scene *scene, bool again) {
  restrict_align(job, scene);
  /* An alignment that is not known to be the closest could blame the wrong links. */
  if (!job->alignment.found || !job->alignment.complete) return false;
  size_t missing = job->count;
  /* Links further from the structure count only if nothing nearer differs. */
  for (int strangers = 0; strangers <= 2 && (!strangers || !job->count); strangers++)
    restrict_note_extras(job, missing, strangers);
  job->count = vs_sort_distinct(job->scratch.context, job->differences, job->count,
                                sizeof *job->differences, restrict_index_order, NULL);
  /* Past the budget some differences may have gone unnoted, and the rest would get the blame. */
  if (job->budget < 0) return false;
  if (again) restrict_forgive_mirroring(job);
  return restrict_demand(job);
}

static int near_miss_order(const void *a, const void *b, const void *) {
  return VS_ORDER(((const near_miss *)a)->distance, ((const near_miss *)b)->distance);
}

/* Drops the links to be absent that no demand is about. With `narrow`, first drops the demands of
** several links. */
static void restrict_tidy(restriction *job, bool narrow) {
  vs_description *description = job->description;
  vs_pool_reset(&job->scratch);
  uint16_t *numbers = VS_NEW(&job->scratch, uint16_t, description->condition_count);
  if (!numbers) return;
  size_t kept = 0;
  for (size_t d = 0; d < description->demand_count; d++)
    if (!narrow || description->demands[d].count == 1)
      description->demands[kept++] = description->demands[d];
  description->demand_count = kept;
  const vs_scene_demand *demands = description->demands;
  for (size_t d = 0; d < description->demand_count; d++)
    for (size_t i = 0; i < demands[d].count; i++) numbers[demands[d].conditions[i]] = 1;
  kept = 0;
  for (size_t i = 0; i < description->condition_count; i++) {
    if (!numbers[i] && description->conditions[i].role != VS_PRESENT) continue;
    description->conditions[kept] = description->conditions[i];
    numbers[i] = (uint16_t)kept++;
  }
  description->condition_count = kept;
  for (size_t d = 0; d < description->demand_count; d++)
    for (size_t i = 0; i < demands[d].count; i++)
      demands[d].conditions[i] = numbers[demands[d].conditions[i]];
}

static void restrict_pass(restriction *job, vs_scenes negatives, near_miss *misses) {
  vs_context *context = job->scratch.context;
  job->budget =
      RESTRICT_BUDGET + RESTRICT_BUDGET_EACH * (int64_t)(job->positives.count + negatives.count);
  size_t count = 0;
  /* Negatives that there is no budget to measure go last. */
  for (int64_t half = job->budget / 2; count < negatives.count && vs_ok(context); count++) {
    bool measured = job->budget > half;
    if (measured) restrict_align(job, &negatives.scenes[count]);
    misses[count] = (near_miss){&negatives.scenes[count], measured ? job->count : SIZE_MAX};
  }
  vs_sort(context, misses, count, sizeof *misses, near_miss_order, NULL);
  for (size_t round = 0; round < RESTRICT_MAX_ROUNDS; round++) {
    size_t left = 0;
    for (size_t i = 0; i < count && job->budget >= 0 && vs_ok(context); i++)
      if (restrict_by(job, misses[i].scene, round > 0)) misses[left++] = misses[i];
    count = left;
  }
}

bool vs_restrict_description(const vs_scene_language *language, vs_scenes positives,
                             vs_scenes negatives, vs_description *description) {
  vs_context *context = description->pool->context;
  vs_pool pool = vs_pool_for(context);
  restriction job = {language,           description,     positives,
                     .refuted = {&pool}, .scratch = pool, .trial = pool};
  job.structure = restrict_structure(description);
  job.matches = VS_NEW(&pool, positive_match, positives.count);
  job.differences = VS_NEW(&pool, uint16_t, description->condition_count + VS_MAX_LINKS + 1);
  near_miss *misses = VS_NEW(&pool, near_miss, negatives.count);
  if (vs_ok(context)) restrict_pass(&job, negatives, misses);
  /* A demand of several links may have come before the must links that make it needless. */
  size_t single = 0;
  for (size_t d = 0; d < description->demand_count; d++)
    single += description->demands[d].count == 1;
  if (single && single < description->demand_count && job.budget >= 0 && vs_ok(context)) {
    restrict_tidy(&job, true);
    job.refuted.condition_count = 0;
    restrict_pass(&job, negatives, misses);
  }
  restrict_tidy(&job, false);
  vs_pool_clear(&job.scratch);
  vs_pool_clear(&job.trial);
  vs_pool_clear(&pool);
  return vs_ok(context);
}
