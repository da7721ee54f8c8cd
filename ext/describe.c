/* vs_describe. */
#include "render/text/describe.h"
#include "function.h"
#include "register.h"

static void describe_run(vs_call *call) {
  vs_model *model = vs_call_model(call);
  if (!model) return;
  vs_buffer text = vs_buffer_in(call->scratch);
  vs_put_description(&text, model);
  vs_result_text(call->result, &text);
}

int vs_register_describe(vs_connection *connection) {
  static const vs_function function = {"vs_describe", "model", 1, 1, .run = describe_run};
  return vs_register_functions(connection, &function, 1);
}
