#include "model/families.h"

#include "families/hypothesis.h"

#define OPTION_BIT(name) (1U << VS_OPTION_##name)

static const struct {
  const vs_family *family;
  unsigned options; /* those that it takes */
} family_list[] = {
    {&vs_exact_family, OPTION_BIT(FAMILY)},
    {&vs_rules_family, OPTION_BIT(FAMILY) | ~(OPTION_BIT(MAX_RULES) - 1)},
    {&vs_classes_family, (OPTION_BIT(FAMILY) | ~(OPTION_BIT(MAX_RULES) - 1)) &
                             ~(OPTION_BIT(POSITIVE_WEIGHT) | OPTION_BIT(RULES_FOR))},
    {&vs_tolerant_family, OPTION_BIT(FAMILY) | OPTION_BIT(ERRORS) | OPTION_BIT(ROUGH)},
    {&vs_objects_family, OPTION_BIT(FAMILY) | OPTION_BIT(OBJECTS)},
    {&vs_scene_family, OPTION_BIT(FAMILY) | OPTION_BIT(SCENE)},
};

static const vs_family *family_selected(const vs_declaration *declaration) {
  const vs_option *options = declaration->options;
  if (options[VS_OPTION_CLASSES].given) return &vs_classes_family;
  if (options[VS_OPTION_FAMILY].given == VS_GIVEN_RULES) return &vs_rules_family;
  if (options[VS_OPTION_SCENE].given) return &vs_scene_family;
  if (options[VS_OPTION_OBJECTS].given) return &vs_objects_family;
  if (options[VS_OPTION_ERRORS].given || options[VS_OPTION_ROUGH].given || declaration->weight)
    return &vs_tolerant_family;
  return &vs_exact_family;
}

const vs_family *vs_family_for(vs_context *context, const vs_declaration *declaration) {
  const vs_family *family = family_selected(declaration);
  unsigned taken = OPTION_BIT(DECIMAL) | OPTION_BIT(DATES);
  for (size_t i = 0; i < VS_COUNT(family_list); i++)
    if (family_list[i].family == family) taken |= family_list[i].options;
  for (vs_option_name option = 0; option < VS_OPTION_COUNT; option++)
    if (declaration->options[option].given && !(taken >> option & 1))
      vs_fail(context, "the %s family has no option %s; remove it%s", family->name,
              vs_option_rule_for(option)->name,
              family == &vs_classes_family    ? ", or learn one class as yes and the others as no"
              : option == VS_OPTION_FOLLOW    ? ", or learn with vs_fit"
              : option >= VS_OPTION_MAX_RULES ? ", or learn with vs_learn_rules"
                                              : "");
  if (family == &vs_classes_family &&
      declaration->options[VS_OPTION_FAMILY].given == VS_GIVEN_EXACT)
    vs_fail(context, "family=exact is for yes and no, and not for several classes; remove it, or "
                     "learn one class as yes and the others as no");
  if (declaration->options[VS_OPTION_FAMILY].given == VS_GIVEN_AUTO)
    vs_fail(context, "family=auto is for vs_fit and vs tables; remove it, or call vs_fit");
  if (declaration->weight && family->structure != VS_ROW)
    vs_fail(context, "the %s family takes no weight; remove %.100s from the declaration",
            family->name, declaration->weight->name);
  return vs_ok(context) ? family : NULL;
}

const vs_family *vs_family_stored(vs_context *context, const vs_declaration *declaration,
                                  unsigned tag) {
  const vs_family *family = vs_family_for(context, declaration);
  return family && family->structure == VS_ROW && tag == vs_hypothesis_family.tag
             ? &vs_hypothesis_family
             : family;
}
