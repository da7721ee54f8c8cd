/* Declarations: the columns of a concept language, with their kinds, and the options. */
#ifndef VS_LANGUAGE_DECLARATION_H
#define VS_LANGUAGE_DECLARATION_H

#include "language/column.h"

typedef enum {
  VS_OPTION_FAMILY,
  VS_OPTION_ERRORS,
  VS_OPTION_ROUGH,
  VS_OPTION_OBJECTS,
  VS_OPTION_SCENE,
  VS_OPTION_DECIMAL,
  VS_OPTION_DATES,
  VS_OPTION_MAX_SEGMENTS, /* this and the next are for segments and changes alone */
  VS_OPTION_DIRECTION,
  VS_OPTION_MAX_RULES, /* from here on, the options of the rules family */
  VS_OPTION_MAX_CONDITIONS,
  VS_OPTION_CONFIDENCE,
  VS_OPTION_POSITIVE_WEIGHT,
  VS_OPTION_RULES_FOR,
  VS_OPTION_MIN_ROWS,
  VS_OPTION_DERIVE,
  VS_OPTION_FOLLOW,
  VS_OPTION_AS_OF,
  VS_OPTION_CLASSES,
  VS_OPTION_SAMPLE,
  VS_OPTION_COUNT,
} vs_option_name;

/* What an option was given as. */
typedef enum {
  VS_NOT_GIVEN,
  VS_GIVEN_NUMBER,
  VS_GIVEN_PERCENT,
  VS_GIVEN_NAME,
  VS_GIVEN_AUTO,
  VS_GIVEN_EXACT,
  VS_GIVEN_RULES,
  VS_GIVEN_LOWER,
  VS_GIVEN_UPPER,
  VS_GIVEN_COMMA,
  VS_GIVEN_POINT,
  VS_GIVEN_YMD,
  VS_GIVEN_DMY,
  VS_GIVEN_MDY,
  VS_GIVEN_YES,
  VS_GIVEN_NO,
  VS_GIVEN_BALANCED,
  VS_GIVEN_HIGH,
  VS_GIVEN_LOW,
  VS_GIVEN_BOTH,
  VS_GIVEN_ON,
  VS_GIVEN_OFF, /* of these two, the default is never kept: it is the same as not given */
  VS_GIVEN_COUNT,
} vs_given;

typedef struct {
  vs_given given;
  double number;
  const char *name; /* of a column */
} vs_option;

/* What an option accepts. */
typedef struct {
  const char *name;
  unsigned accepts; /* a bit for each vs_given */
  bool whole;
  double least, most;
  const char *expected; /* for messages */
} vs_option_rule;

const vs_option_rule *vs_option_rule_for(vs_option_name option);
/* The word for one of VS_GIVEN_AUTO and those after it. */
const char *vs_given_word(vs_given given);

/* The pool that it was made in owns all pointers. It never changes once it is complete. */
typedef struct {
  vs_column *entries; /* all that was declared, in order */
  size_t entry_count;
  vs_option options[VS_OPTION_COUNT];
  /* Features that the host computes. In a table of examples they follow the columns. They are no
  ** part of the declaration's text, and only rules can be learnt with them. */
  const vs_column *passed;
  size_t passed_count;
  /* The rest is set by vs_declaration_complete(). */
  vs_column *columns; /* the entries that are conditions */
  size_t column_count;
  const vs_column *weight; /* or NULL */
} vs_declaration;

/* In the stored dialect, which models hold, reals are written by their bits, so that they do not
** depend on the host's parser, and a kind can be followed by `inferred` and by its format, as
** `format(rewrites, layout, clock, letters, verbatim, affix)`. */
typedef enum {
  VS_AS_TYPED,
  VS_AS_TABLE, /* as typed for a `vs` table, which alone has the kind `partition` */
  VS_AS_STORED,
} vs_spelling;

/* Parses and completes a declaration, which keeps no pointer into `text`. */
bool vs_declaration_parse(vs_pool *pool, const char *text, size_t size, vs_spelling spelling,
                          vs_declaration *declaration);

/* Parses a function's own options, name=word, by the same syntax. Sets the one of `values` that
** goes with each name that is given; they start NULL. `remedy` is for a name that is not known. */
bool vs_parse_settings(vs_pool *pool, const char *text, size_t size, const char *const *names,
                       size_t count, const char **values, const char *remedy);

/* Checks the entries and options against each other, and derives the columns. */
bool vs_declaration_complete(vs_pool *pool, vs_declaration *declaration);

/* Gives a declaration that names no columns `count` of them: c1, c2 and so on. */
bool vs_declaration_name_columns(vs_pool *pool, vs_declaration *declaration, size_t count);

/* How many objects a concept describes. A row counts as one. */
VS_INLINE size_t vs_objects_wanted(const vs_declaration *declaration) {
  const vs_option *objects = &declaration->options[VS_OPTION_OBJECTS];
  return objects->given ? (size_t)objects->number : 1;
}

/* The index of the column of that name, whatever its case, or SIZE_MAX. */
size_t vs_declaration_find(const vs_declaration *declaration, const char *name);

/* The canonical text of a declaration. */
void vs_put_declaration(vs_buffer *buffer, const vs_declaration *declaration, vs_spelling spelling);

/* An entry's kind, with any list or bounds. */
void vs_put_kind(vs_buffer *buffer, const vs_column *entry, vs_spelling spelling);

/* A value as it stands in a declaration's list. */
void vs_put_declared_value(vs_buffer *buffer, const vs_value *value, vs_spelling spelling);

/* Returns whether two declarations are the same; if not, fails with the first difference. */
bool vs_declarations_agree(vs_context *context, const vs_declaration *a, const vs_declaration *b);

#endif
