/* A decoded model of the scene family, and the learner that writes one. docs/format.md gives the
** bytes.
**
** Winston's procedure depends on the order of its examples. So the learner keeps the distinct
** scenes in canonical form, and runs the procedure over them in canonical order. The model holds
** the description, which alone classifies, and the scenes, to continue and merge from. */
#ifndef VS_FAMILIES_SCENE_CONCEPT_H
#define VS_FAMILIES_SCENE_CONCEPT_H

#include "families/family.h"
#include "families/scene/alignment.h"

/* The pool owns the arrays, and text stays in the blob. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_scene_language language;
  vs_description description; /* empty before the first positive */
  const vs_value *scenes[2];  /* by label: blobs of stored scenes, ascending */
  size_t scene_counts[2];
  const char *verdicts; /* by negative scene: the description's vs_verdict */
  size_t unexcluded;    /* how many of them are not VS_NO */
  bool lets_in;         /* whether one is VS_YES */
  /* Then a full match is no proof, and is undecided. Format 1 took it for a yes all the same. */
  bool doubts_matches;
} vs_scene_concept;

/* What a description says about the scene that it is compared with, given their alignment for
** VS_ALIGN_WHOLE. */
vs_verdict vs_description_verdict(vs_scene_pair *pair, vs_alignment whole);

/* Members of vs_family. */
void *vs_scene_begin(vs_pool *pool, vs_schema *schema);
void vs_scene_add(void *state, const vs_example *example);
void vs_scene_absorb(void *state, void *learnt);
void vs_scene_encode(void *state, vs_buffer *buffer);
void *vs_scene_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);

/* report.c: what the scene family says of a model and of its verdicts. */

/* The description as an AND of links, in `pool`. */
vs_predicate vs_description_predicate(vs_pool *pool, const vs_description *description);

/* States how a scene matches a description or fails to, with the scene's own names for its parts.
** `verdict` is the description's. */
void vs_state_alignment(vs_statement *reason, const vs_description *description,
                        const vs_scene *scene, vs_scene_pair *pair, vs_verdict verdict);

/* Members of vs_family. */
size_t vs_scene_facts(void *learnt, vs_pool *pool, vs_fact *facts);
void vs_scene_remarks(void *learnt, vs_statement *remarks);

#endif
