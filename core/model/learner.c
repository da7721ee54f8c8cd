#include "model/learner.h"

#include "base/limits.h"
#include "language/literal.h"
#include "model/blob.h"
#include "model/families.h"

vs_learner *vs_learner_new(vs_pool *pool, const vs_declaration *declaration) {
  if (declaration->options[VS_OPTION_FOLLOW].given && !declaration->passed)
    vs_fail(pool->context, "follow needs a table to start from; remove it, or call vs_fit");
  const vs_family *family = vs_family_for(pool->context, declaration);
  if (!family) return NULL;
  if (!declaration->column_count && !declaration->passed && family->structure != VS_SCENE) {
    vs_fail(pool->context, "there is no column to learn from; declare at least one, as in "
                           "'sky, temp range'");
    return NULL;
  }
  vs_learner *learner = VS_NEW(pool, vs_learner, 1);
  if (!learner) return NULL;
  *learner = (vs_learner){.pool = pool, .family = family, .provenance = vs_buffer_in(pool)};
  if (!vs_schema_begin(pool, declaration, &learner->schema)) return NULL;
  learner->state = family->learner.begin(pool, &learner->schema);
  if (!vs_ok(pool->context)) return NULL;
  learner->settled = family->learner.settled ? family->learner.settled(learner->state)
                                             : VS_NEW(pool, bool, learner->schema.width);
  vs_learner_limit(learner, VS_MAX_MODEL_BYTES);
  return learner->settled ? learner : NULL;
}

void vs_learner_limit(vs_learner *learner, size_t most_bytes) {
  learner->most_bytes = most_bytes;
  learner->weigh_at = learner->family->learner.least_size ? most_bytes : SIZE_MAX;
}

void vs_learner_weigh(vs_learner *learner) {
  vs_pool *pool = learner->pool;
  /* Each look is a pass over all that is held, so they come ever further apart. */
  learner->weigh_at = pool->held + pool->held / 4;
  if (vs_ok(pool->context))
    vs_model_fits(pool->context, learner->family->learner.least_size(learner->state),
                  learner->most_bytes);
}

static bool learner_can_absorb(vs_model *model) {
  return model->family->learner.absorb ||
         vs_fail(model->pool.context,
                 "a model of the %s family cannot be continued or merged, as it does not keep its "
                 "examples; learn again from all the rows",
                 model->family->name);
}

static const char *learner_label_text(vs_pool *pool, const vs_label *label) {
  vs_buffer text = vs_buffer_in(pool);
  vs_putf(&text, "%.100s %s", label->column, vs_comparison_sign(label->comparison));
  if (label->comparison < VS_IS_NULL)
    vs_putf(&text, " %s", vs_quote(pool->context, &label->value).text);
  return vs_buffer_text(&text);
}

/* Models from vs_fit merge if they are about the same label. Of their notes, the greater by bytes
** is kept, so that the order of merging does not show. */
static bool learner_merge_provenance(vs_learner *learner, const vs_provenance *theirs,
                                     vs_pool *scratch) {
  vs_context *context = scratch->context;
  vs_buffer *kept = &learner->provenance, offered = vs_buffer_in(scratch);
  vs_put_provenance(&offered, theirs);
  if (kept->size) {
    vs_reader reader = {context, kept->bytes, kept->bytes + kept->size};
    vs_label ours;
    if (!vs_get_label(&reader, scratch, &ours)) return false;
    if (!vs_same_name(ours.column, theirs->label.column) ||
        ours.comparison != theirs->label.comparison ||
        !vs_value_equal(&ours.value, &theirs->label.value))
      return vs_fail(
          context, "one model is of %s and the other of %s; merge only models of the same concept",
          learner_label_text(scratch, &ours), learner_label_text(scratch, &theirs->label));
    if (memcmp(kept->bytes, offered.bytes, VS_MIN(kept->size, offered.size)) >= 0) return true;
  }
  kept->size = 0;
  vs_put_bytes(kept, offered.bytes, offered.size);
  return vs_ok(context);
}

static bool learner_take(vs_learner *learner, vs_model *model) {
  vs_pool scratch = vs_pool_for(learner->pool->context);
  if (model->provenance.label.column)
    learner_merge_provenance(learner, &model->provenance, &scratch);
  vs_pool_clear(&scratch);
  if (!vs_ok(scratch.context)) return false;
  vs_schema_merge(&learner->schema, &model->schema);
  learner->family->learner.absorb(learner->state, model->learnt);
  if (learner->pool->held >= learner->weigh_at) vs_learner_weigh(learner);
  return vs_ok(scratch.context);
}

vs_learner *vs_learner_continue(vs_pool *pool, vs_model *model) {
  bool empty = !model->family->is_given && !model->schema.positives && !model->schema.negatives &&
               !model->schema.skipped;
  if (!empty && !learner_can_absorb(model)) return NULL;
  vs_buffer text = vs_buffer_in(pool);
  vs_put_declaration(&text, &model->schema.declaration, VS_AS_STORED);
  vs_declaration declaration;
  if (!vs_ok(pool->context) ||
      !vs_declaration_parse(pool, text.bytes, text.size, VS_AS_STORED, &declaration))
    return NULL;
  vs_learner *learner = vs_learner_new(pool, &declaration);
  return learner && (!learner->family->learner.absorb || learner_take(learner, model)) ? learner
                                                                                       : NULL;
}

bool vs_learner_absorb(vs_learner *learner, vs_model *model) {
  return learner_can_absorb(model) &&
         vs_declarations_agree(learner->pool->context, &learner->schema.declaration,
                               &model->schema.declaration) &&
         learner_take(learner, model);
}

bool vs_learner_add(vs_learner *learner, const vs_example *example) {
  const vs_instance *instance = &example->instance;
  size_t count = learner->family->structure == VS_SCENE ? 0 : instance->count;
  for (size_t i = 0, c = 0; i < count; i++, c = c + 1 < learner->schema.width ? c + 1 : 0)
    vs_observe(&learner->schema.seen[c], &instance->values[i]);
  vs_learner_add_observed(learner, example);
  return vs_ok(learner->pool->context);
}

bool vs_learner_adopt(vs_learner *learner, vs_examples *examples, const vs_target *target) {
  vs_context *context = learner->pool->context;
  vs_value *row = VS_NEW(learner->pool, vs_value, examples->width);
  if (!row || !vs_examples_read(examples, &learner->schema)) return false;
  if (learner->family->learner.adopt) {
    learner->family->learner.adopt(learner->state, examples, target);
    return vs_ok(context);
  }
  /* Positives go first, which spares a version space most of its bookkeeping. */
  for (int positive = 1; positive >= 0; positive--)
    for (size_t i = 0; i < examples->count && vs_work(context, 2 * examples->width); i++) {
      if (examples->positive[i] != positive) continue;
      vs_example example = vs_examples_get(examples, i, row);
      learner->family->learner.add(learner->state, &example);
    }
  return vs_ok(context);
}

void vs_learner_set_provenance(vs_learner *learner, const vs_provenance *provenance) {
  learner->provenance.size = 0;
  if (provenance->label.column) vs_put_provenance(&learner->provenance, provenance);
}

/* Drops the derived features that the family's part of a blob does not test. */
static bool learner_drop_untested(const vs_family *family, const vs_buffer *body,
                                  vs_schema *schema) {
  vs_pool *pool = body->pool;
  if (!vs_ok(pool->context)) return false;
  if (schema->width == vs_input_count(schema)) return true;
  vs_reader reader = {pool->context, body->bytes, body->bytes + body->size};
  bool *tested = VS_NEW(pool, bool, schema->width);
  void *learnt = tested ? family->predictor.decode(pool, schema, &reader, tested) : NULL;
  return learnt && vs_flag_vote_columns(family, learnt, pool, tested) &&
         vs_schema_keep_tested(pool, schema, tested);
}

bool vs_learner_encode(vs_learner *learner, vs_buffer *blob) {
  /* The family goes first, because finishing may settle columns of the schema, or extend it with
  ** derived features. Those belong to this blob alone. */
  const vs_schema unextended = learner->schema;
  vs_buffer body = vs_buffer_in(blob->pool);
  learner->family->learner.encode(learner->state, &body);
  /* What was seen of a settled column depends on when it settled, so it is not kept. */
  for (size_t c = 0; c < unextended.width; c++)
    if (learner->settled[c]) learner->schema.seen[c] = (vs_seen){VS_STORED_WORD, vs_empty_span()};
  vs_schema schema = learner->schema;
  learner->schema = unextended;
  if (!vs_model_fits(blob->pool->context, body.size, learner->most_bytes) ||
      !learner_drop_untested(learner->family, &body, &schema) ||
      !vs_buffer_room(blob, body.size + 32 * schema.width))
    return false;
  vs_blob_begin(blob, learner->family->tag);
  vs_put_schema(blob, &schema);
  if (learner->provenance.size)
    vs_put_bytes(blob, learner->provenance.bytes, learner->provenance.size);
  else
    vs_put_provenance(blob, &(vs_provenance){0});
  vs_put_bytes(blob, body.bytes, body.size);
  vs_drop(blob->pool, body.bytes);
  return vs_model_fits(blob->pool->context, blob->size, learner->most_bytes) && vs_blob_seal(blob);
}
