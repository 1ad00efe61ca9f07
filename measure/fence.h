/* Keeps programs that run at once from meeting in what they might share. */
#pragma once

/* Kills the process group of any program that this thread goes on to start, before it changes a
 * file or folder, or gets a socket or shared memory. So it leaves nothing half done. It may still
 * write to /dev/null, and to the descriptors of this process's parent, by their paths in /proc.
 * It needs Linux 5.5. Returns an errno, or 0. */
int fence_in(void);
