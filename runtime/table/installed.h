/* The tables of the installation that this copy of the runtime came from, wherever that now lies.
 */
#pragma once

/* Calls `visit` with each folder that may hold them, the likeliest first. Some may repeat. */
void elt_visit_installed_folders(void (*visit)(void *state, const char *folder), void *state);
