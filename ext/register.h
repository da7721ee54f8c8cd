/* Each group of SQL functions registers itself. All return an SQLite code. */
#ifndef VS_EXT_REGISTER_H
#define VS_EXT_REGISTER_H

#include "connection.h"

int vs_register_learning(vs_connection *connection);
int vs_register_classifying(vs_connection *connection);
int vs_register_instances(vs_connection *connection);
int vs_register_inspecting(vs_connection *connection);
int vs_register_listings(vs_connection *connection);
int vs_register_elimination(vs_connection *connection);
int vs_register_hypotheses(vs_connection *connection);
int vs_register_fit(vs_connection *connection);
int vs_register_classify_table(vs_connection *connection);
int vs_register_evaluate(vs_connection *connection);
int vs_register_segments(vs_connection *connection);
int vs_register_profile(vs_connection *connection);
int vs_register_ask(vs_connection *connection);
int vs_register_svg(vs_connection *connection);
int vs_register_example_table(vs_connection *connection);

#endif
