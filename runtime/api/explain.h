#pragma once

#include "elemtune.h"

/* As elt_explain, with a sentence on why that variant serves. It lives as long as the process. */
elt_status elt_explain_why(const elt_call *call, elt_explanation *explanation, const char **why);
