#include "families/scene/concept.h"

#include "base/sort.h"
#include "families/scene/description.h"
#include "families/scene/graph.h"
#include "language/codec.h"

typedef struct {
  vs_pool *pool;
  vs_scene_language language;
  vs_dictionary scenes[2]; /* by label */
} scene_learner;

vs_verdict vs_description_verdict(vs_scene_pair *pair, vs_alignment whole) {
  if (whole.found) return VS_YES;
  vs_alignment possible = vs_align(pair, VS_ALIGN_POSSIBLE);
  return possible.complete && !possible.found ? VS_NO : VS_UNDECIDED;
}

void *vs_scene_begin(vs_pool *pool, vs_schema *schema) {
  scene_learner *learner = VS_NEW(pool, scene_learner, 1);
  if (!learner || !vs_scene_language_begin(pool->context, schema, &learner->language)) return NULL;
  learner->pool = pool;
  return learner;
}

void vs_scene_add(void *state, const vs_example *example) {
  scene_learner *learner = state;
  vs_pool scratch = vs_pool_for(learner->pool->context);
  vs_scene scene;
  if (vs_scene_read(&scratch, &learner->language, &example->instance, &scene)) {
    vs_value bytes = vs_canonical_scene(&scratch, &scene);
    if (bytes.type) vs_dictionary_add(learner->pool, &learner->scenes[example->positive], &bytes);
  }
  vs_pool_clear(&scratch);
}

void vs_scene_absorb(void *state, void *learnt) {
  scene_learner *learner = state;
  const vs_scene_concept *model = learnt;
  for (int label = 0; label < 2; label++)
    for (size_t i = 0; i < model->scene_counts[label]; i++) {
      const vs_value *bytes = &model->scenes[label][i];
      if (!vs_work(learner->pool->context, 50 + bytes->size)) return;
      vs_dictionary_add(learner->pool, &learner->scenes[label], bytes);
    }
}

/* Writes the scenes of one label, and returns them decoded in the same order. */
static vs_scene *scene_put_examples(const scene_learner *learner, vs_pool *pool, bool label,
                                    vs_buffer *buffer) {
  size_t count = learner->scenes[label].count;
  const vs_value *sorted = vs_dictionary_sorted(pool, &learner->scenes[label]);
  vs_scene *scenes = VS_NEW(pool, vs_scene, count);
  if (!sorted || !scenes) return NULL;
  vs_put_values(buffer, sorted, count);
  for (size_t i = 0; i < count; i++)
    if (!vs_get_scene(pool, &learner->language, &sorted[i], &scenes[i])) return NULL;
  return scenes;
}

static int scene_size_order(const void *a, const void *b, const void *) {
  return VS_ORDER(((const vs_scene *)a)->link_count, ((const vs_scene *)b)->link_count);
}

void vs_scene_encode(void *state, vs_buffer *buffer) {
  const scene_learner *learner = state;
  vs_context *context = learner->pool->context;
  vs_pool pool = vs_pool_for(context), scratch = pool;
  vs_description description = {&pool};
  vs_scenes negatives = {scene_put_examples(learner, &pool, false, buffer),
                         learner->scenes[false].count};
  vs_scene *ordered = scene_put_examples(learner, &pool, true, buffer);
  vs_scenes positives = {ordered, learner->scenes[true].count};
  /* The smallest positive has the least that is beside the point, so it goes first. */
  if (positives.count && vs_ok(context) &&
      vs_sort(context, ordered, positives.count, sizeof *ordered, scene_size_order, NULL) &&
      vs_generalize_scenes(&learner->language, positives, negatives, &description))
    vs_restrict_description(&learner->language, positives, negatives, &description);
  vs_put_scene_description(buffer, &description);
  for (size_t i = 0; i < negatives.count && vs_ok(context); i++) {
    vs_pool_reset(&scratch);
    vs_scene_pair *pair = vs_pair_with_scene(&scratch, &description, &negatives.scenes[i]);
    vs_verdict verdict = vs_description_verdict(pair, vs_align(pair, VS_ALIGN_WHOLE));
    vs_put_byte(buffer, positives.count ? verdict : VS_UNDECIDED);
  }
  vs_pool_clear(&scratch);
  vs_pool_clear(&pool);
}

static void scene_get_examples(vs_reader *reader, vs_scene_concept *model, bool label) {
  vs_pool scratch = vs_pool_for(reader->context);
  model->scenes[label] = vs_get_sorted_values(reader, model->pool, &model->scene_counts[label]);
  for (size_t i = 0; i < model->scene_counts[label]; i++) {
    const vs_value *bytes = &model->scenes[label][i];
    vs_scene scene;
    vs_pool_reset(&scratch);
    if (!vs_require(reader, bytes->type == VS_BLOB) ||
        !vs_get_scene(&scratch, &model->language, bytes, &scene))
      break;
  }
  vs_pool_clear(&scratch);
}

void *vs_scene_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_scene_concept *model = VS_NEW(pool, vs_scene_concept, 1);
  if (!model || !vs_scene_language_begin(pool->context, schema, &model->language)) return NULL;
  model->pool = model->description.pool = pool;
  model->schema = schema;
  scene_get_examples(reader, model, false);
  scene_get_examples(reader, model, true);
  if (!vs_get_scene_description(reader, &model->language, &model->description)) return NULL;
  model->verdicts = vs_get_bytes(reader, model->scene_counts[false]);
  for (size_t i = 0; model->verdicts && i < model->scene_counts[false]; i++) {
    vs_require(reader, (unsigned char)model->verdicts[i] <= VS_UNDECIDED);
    model->unexcluded += model->verdicts[i] != VS_NO;
    model->lets_in |= model->verdicts[i] == VS_YES;
  }
  model->doubts_matches = model->lets_in && reader->format != 1;
  for (size_t i = 0; i < model->description.condition_count; i++) {
    const vs_column *column = model->description.conditions[i].column;
    size_t c = column ? vs_declaration_find(&schema->declaration, column->name) : SIZE_MAX;
    if (c != SIZE_MAX) tested[c] = true;
  }
  return vs_ok(pool->context) ? model : NULL;
}
