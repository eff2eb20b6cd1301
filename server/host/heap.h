/* Where malloc gets its memory. */
#pragma once

/* For a process that does one job and ends. From now on the heap grows in large pages and keeps
 * what is freed, which spares a command most of its page faults. */
void heap_prefer_speed(void);
