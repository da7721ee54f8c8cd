#include "families/scene/graph.h"

#include "base/sort.h"
#include "language/codec.h"
#include "language/literal.h"

bool vs_scene_language_begin(vs_context *context, const vs_schema *schema,
                             vs_scene_language *language) {
  *language = (vs_scene_language){
      &schema->declaration, {.name = "relation", .kind = VS_NOCASE}, {.name = "isa"}};
  vs_column_prepare(&language->relation);
  vs_column_prepare(&language->undeclared_isa);
  for (size_t c = 0; c < schema->width; c++)
    if (schema->columns[c].kind > VS_TREE)
      return vs_fail(context,
                     "%.100s cannot be declared %s in a scene; declare it category, nocase, or a "
                     "tree that groups its values",
                     schema->columns[c].name, vs_kind_name(schema->columns[c].kind));
  return true;
}

static bool scene_names_column(const vs_value *relation, const vs_column *column) {
  return relation->type == VS_TEXT &&
         vs_same_letters(relation->text, relation->size, column->name, strlen(column->name));
}

const vs_column *vs_scene_attribute(const vs_scene_language *language, const vs_value *relation) {
  const vs_declaration *declaration = language->declaration;
  for (size_t i = 0; i < declaration->entry_count; i++)
    if (scene_names_column(relation, &declaration->entries[i])) return &declaration->entries[i];
  return scene_names_column(relation, &language->undeclared_isa) ? &language->undeclared_isa : NULL;
}

bool vs_scene_admits(const vs_scene_language *language, const vs_value *relation, unsigned object,
                     const vs_value *value) {
  const vs_column *column = vs_scene_attribute(language, relation);
  if (!column) return relation->type != VS_MISSING && value->type == VS_MISSING;
  return object == VS_NO_PART && value->type != VS_MISSING && vs_column_admits(column, value);
}

/* The number of the part with this name, new if need be. */
static uint8_t scene_part(vs_context *context, vs_scene *scene, vs_value *names, vs_value name) {
  if (name.type == VS_TEXT) name = vs_trimmed(name);
  size_t part = 0;
  while (part < scene->part_count && !vs_value_equal(&names[part], &name)) part++;
  if (part == VS_MAX_PARTS)
    vs_fail(context,
            "a scene has more than %d parts, the limit; GROUP BY the column that tells the scenes "
            "apart, and declare relations whose objects are values, as in 'colour category'",
            VS_MAX_PARTS);
  else if (part == scene->part_count)
    names[scene->part_count++] = name;
  return (uint8_t)part;
}

/* Appends the link that a triple states. Rows that an outer join left empty state none. */
static void scene_read_link(vs_pool *pool, const vs_scene_language *language,
                            const vs_value *triple, vs_value *names, vs_scene *scene) {
  vs_context *context = pool->context;
  vs_value relation = triple[1], object = triple[2];
  if (!relation.type && !object.type) return;
  if (!triple[0].type || !relation.type) {
    vs_fail(context, "the link (%s, %s, %s) has no %s; fill it in, or leave the row out",
            vs_quote(context, &triple[0]).text, vs_quote(context, &relation).text,
            vs_quote(context, &object).text, relation.type ? "subject" : "relation");
    return;
  }
  if (!vs_column_read(&language->relation, &relation, pool)) return;
  const vs_column *column = vs_scene_attribute(language, &relation);
  if (column &&
      (column->kind == VS_IGNORE || !vs_column_read(column, &object, pool) || !object.type))
    return;
  vs_scene_link *link = &scene->links[scene->link_count++];
  *link = (vs_scene_link){relation, column ? object : vs_missing(),
                          scene_part(context, scene, names, triple[0]), VS_NO_PART};
  if (!column && object.type) link->object = scene_part(context, scene, names, object);
}

static int scene_link_order(const void *a, const void *b, const void *) {
  const vs_scene_link *left = a, *right = b;
  int order = vs_value_compare(&left->relation, &right->relation);
  if (!order) order = vs_value_compare(&left->value, &right->value);
  if (!order) order = VS_ORDER(left->subject, right->subject);
  return order ? order : VS_ORDER(left->object, right->object);
}

bool vs_scene_read(vs_pool *pool, const vs_scene_language *language, const vs_instance *triples,
                   vs_scene *scene) {
  vs_context *context = pool->context;
  vs_value *names = VS_NEW(pool, vs_value, VS_MIN(triples->count, VS_MAX_PARTS));
  *scene = (vs_scene){VS_NEW(pool, vs_scene_link, triples->count / 3), 0, 0, names};
  if (!names || !scene->links) return false;
  size_t cost = 100 + 5 * language->declaration->entry_count;
  for (size_t i = 0; i < triples->count && vs_work(context, cost); i += 3)
    scene_read_link(pool, language, triples->values + i, names, scene);
  scene->link_count = vs_sort_distinct(context, scene->links, scene->link_count,
                                       sizeof *scene->links, scene_link_order, NULL);
  if (scene->link_count > VS_MAX_LINKS)
    vs_fail(context,
            "a scene has more than %d links, the limit; GROUP BY the column that tells the scenes "
            "apart, or leave relations out",
            VS_MAX_LINKS);
  return vs_ok(context);
}

void vs_put_scene(vs_buffer *buffer, const vs_scene *scene) {
  vs_put_varint(buffer, scene->link_count);
  vs_put_varint(buffer, scene->part_count);
  for (size_t i = 0; i < scene->link_count; i++) {
    const vs_scene_link *link = &scene->links[i];
    bool repeats = i && vs_links_alike(link, link - 1);
    vs_put_varint(buffer, 2U * link->subject + repeats);
    vs_put_varint(buffer, link->object);
    if (repeats) continue;
    vs_put_value(buffer, &link->relation);
    vs_put_value(buffer, &link->value);
  }
}

bool vs_get_scene(vs_pool *pool, const vs_scene_language *language, const vs_value *bytes,
                  vs_scene *scene) {
  vs_reader reader = {pool->context, bytes->text, bytes->text + bytes->size};
  *scene = (vs_scene){0};
  scene->link_count = (size_t)vs_get_varint(&reader, VS_MIN(VS_MAX_LINKS, bytes->size));
  scene->part_count = (size_t)vs_get_varint(&reader, VS_MAX_PARTS);
  scene->links = VS_NEW(pool, vs_scene_link, scene->link_count);
  size_t cost = 50 + 5 * language->declaration->entry_count;
  for (size_t i = 0; scene->links && i < scene->link_count && vs_work(pool->context, cost); i++) {
    vs_scene_link *link = &scene->links[i];
    uint64_t head = vs_get_varint(&reader, 2 * VS_MAX_PARTS);
    bool repeats = i && head % 2;
    link->subject = (uint8_t)(head / 2);
    link->object = (uint8_t)vs_get_varint(&reader, VS_NO_PART);
    link->relation = repeats ? link[-1].relation : vs_get_value(&reader);
    link->value = repeats ? link[-1].value : vs_get_value(&reader);
    vs_require(&reader, link->subject < scene->part_count &&
                            (link->object < scene->part_count || link->object == VS_NO_PART) &&
                            vs_scene_admits(language, &link->relation, link->object, &link->value));
  }
  return vs_require(&reader, !vs_reader_left(&reader));
}
