/* What a run may use of the machine. */
#ifndef DL_RESOURCES_H
#define DL_RESOURCES_H

#include "base/span.h"

#define RESOURCES_MIN_MEMORY (16 * MIB)

struct resources {
    size_t memory_bytes; /* 0 asks for the default */
    size_t threads;      /* likewise */
    const char *temp_dir;
};

/* The machine's memory, or its cgroup's limit if that is lower. */
size_t resources_machine_bytes(void);
/* Fills in the defaults, and keeps the threads to as many as the memory can feed. */
void resources_settle(struct resources *resources);
/* What is left for holding rows once the program and its threads' buffers are paid for. */
size_t resources_holding_bytes(const struct resources *resources);

#endif
