/* Scenes as graphs. Parts are numbered, and a link is one of three things:
**
**     a relation     (post, supports, top)      joins two parts
**     an attribute   (top, isa, wedge)          gives a part a value: isa, and declared columns
**     a property     (post, standing, NULL)     has no object
*/
#ifndef VS_FAMILIES_SCENE_GRAPH_H
#define VS_FAMILIES_SCENE_GRAPH_H

#include "language/instance.h"
#include "language/schema.h"

/* A set of parts is one word. */
#define VS_MAX_PARTS 64
#define VS_MAX_LINKS 4096

/* In place of a part: the object of an attribute or a property, or a part that a scene lacks. */
#define VS_NO_PART VS_MAX_PARTS

typedef struct {
  vs_value relation; /* trimmed and in lower case */
  vs_value value;    /* an attribute's, canonical; otherwise missing */
  uint8_t subject, object;
} vs_scene_link;

/* The pool that it was made in owns the arrays; text is borrowed. No link is there twice. */
typedef struct {
  vs_scene_link *links;
  size_t link_count, part_count;
  const vs_value *names; /* by part; NULL in a stored scene */
} vs_scene;

/* How the relations and values of links are read. Borrows the declaration. */
typedef struct {
  const vs_declaration *declaration;
  vs_column relation, undeclared_isa;
} vs_scene_language;

/* Refuses a declaration that the family cannot serve. */
bool vs_scene_language_begin(vs_context *context, const vs_schema *schema,
                             vs_scene_language *language);

/* The column that reads a relation's objects, or NULL if these are parts. */
const vs_column *vs_scene_attribute(const vs_scene_language *language, const vs_value *relation);

/* Whether a stored value is one that a link with this relation and object could hold. */
bool vs_scene_admits(const vs_scene_language *language, const vs_value *relation, unsigned object,
                     const vs_value *value);

/* Reads the triples of a vs_scene value, or fails with what is wrong. The links are sorted by
** relation and value. */
bool vs_scene_read(vs_pool *pool, const vs_scene_language *language, const vs_instance *triples,
                   vs_scene *scene);

/* Whether two links differ in their parts alone. */
VS_INLINE bool vs_links_alike(const vs_scene_link *a, const vs_scene_link *b) {
  return vs_value_equal(&a->relation, &b->relation) && vs_value_equal(&a->value, &b->value);
}

void vs_put_scene(vs_buffer *buffer, const vs_scene *scene);

/* Reads and validates the whole of `bytes`, a blob that vs_put_scene() wrote. */
bool vs_get_scene(vs_pool *pool, const vs_scene_language *language, const vs_value *bytes,
                  vs_scene *scene);

/* canonical.c: canonical form: a numbering of a scene's parts that depends on its links alone, so
** that names and row order leave no trace.
**
** Parts are told apart by their surroundings until nothing changes. Where some are still alike,
** each is singled out in turn, and the numbering with the least list of links wins. Two numberings
** with equal lists reveal a symmetry, which prunes the search (McKay's method). */

/* The stored bytes of a scene from vs_scene_read(), as a blob in `pool`. Two scenes give the same
** bytes exactly if one is the other with its parts renamed. Missing on failure. */
vs_value vs_canonical_scene(vs_pool *pool, const vs_scene *scene);

#endif
