#pragma once

void show_chains(const char *table);
