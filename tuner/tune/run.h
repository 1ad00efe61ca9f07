#pragma once

#include "tuner/tune/request.h"

/* Measures what the agenda lists, saving as it goes, and reports. */
exit_code tune(const tune_request *request);
