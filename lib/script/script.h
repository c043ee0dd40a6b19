/* Prints a load's steps for a client, which must fail if the script stops anywhere but at its end.
 *
 * Clients run whatever they have when their input ends, and exit with 0 if it happens to be valid.
 * So the script goes out in writes small enough for a pipe to take whole, each ending just after an
 * opening parenthesis. Even kill -9 then leaves the client with a statement that does not parse. */
#ifndef DL_SCRIPT_H
#define DL_SCRIPT_H

#include "engines/engine.h"
#include "io/output.h"
#include "load/steps.h"

struct variable {
    const char *name;
    bool is_number;
};

struct script {
    struct steps steps;
    const struct client *client;
    struct output *out;
    struct buf text; /* not yet written; append here */
    struct {
        struct variable *items;
        size_t count, capacity;
    } variables;
    size_t names_used, checks, noted_steps;
    bool in_rows;
    const char *statement; /* the one that is being printed */
    const char *condition; /* of the STEP_WHEN that is open */
    size_t variables_before_when;
};

/* Writes the prologue at once. */
struct script *script_open(const struct engine *engine, struct output *out,
                           uint32_t lock_milliseconds);
/* For steps that are only to be counted. */
struct script *script_to_nowhere(const struct engine *engine);
/* Ends the script, and writes all of it. The caller finishes the output. */
void script_close(struct script *script, bool commit);

#endif
