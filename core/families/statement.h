/* Statements: a family's reason for a verdict, or its remarks on a model, as a list of notes. Each
** is one clause, whose words are in render/text/statement.c. */
#ifndef VS_FAMILIES_STATEMENT_H
#define VS_FAMILIES_STATEMENT_H

#include "language/note.h"
#include "language/predicate.h"

/* Starts zeroed but for the pool, which owns the notes. They may point into the concept. */
typedef struct {
  vs_pool *pool;
  vs_notes notes;
} vs_statement;

/* Adds a clause. The predicate may be NULL; its top node is copied. */
void vs_add_clause(vs_statement *statement, const char *code, const vs_predicate *predicate,
                   const double *numbers, size_t count);

/* The same with one or more numbers as its last arguments. */
#define VS_CLAUSE(statement, code, predicate, ...)                                                 \
  vs_add_clause(statement, code, predicate, (const double[]){__VA_ARGS__},                         \
                sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

VS_INLINE void vs_clause(vs_statement *statement, const char *code, const vs_predicate *predicate) {
  vs_add_clause(statement, code, predicate, NULL, 0);
}

#endif
