/* Keeps programs that run at once from meeting in what they might share. */
#pragma once

/* From now on the kernel kills this process, or any that it starts, before it gets a socket, shared
 * memory, or a file or device that it can both read and write. Returns an errno, or 0. */
int fence_in(void);
