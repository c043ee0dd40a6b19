/* Writes a script in pieces that a client cannot take for a whole one. See script.h. */
#ifndef DL_SEND_H
#define DL_SEND_H

#include "script/script.h"

/* Writes as much of the script's text as may be written. */
void send_some(struct script *script);
void send_rest(struct script *script);

#endif
