/* Runs the server over standard input and output, which may be pipes, sockets or files. */
#pragma once

/* Returns the exit status. */
int transport_serve(void);
