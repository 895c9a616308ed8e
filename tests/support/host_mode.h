/* The floating-point modes that a host program might leave switched on. */
#ifndef TESTS_SUPPORT_HOST_MODE_H
#define TESTS_SUPPORT_HOST_MODE_H

enum { HOST_STANDARD, HOST_FLUSHES, HOST_ROUNDS_UP, HOST_FLUSHES_AND_TRUNCATES, HOST_MODES };

void host_mode_enter(int mode);
/** Goes back to the standard mode. Aborts if `mode` is not the one in force. */
void host_mode_leave(int mode);

#endif
