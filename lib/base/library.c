#include "base/library.h"

#include <dlfcn.h>

#include "base/diag.h"

void library_load(const char *file, const char *package, const char *const *names, void *functions)
{
    void **function = functions;
    if (*function)
        return;
    void *library = dlopen(file, RTLD_LAZY);
    for (; library && *names && (*function = dlsym(library, *names)); function++)
        names++;
    if (*names)
        fail("could not load %s: %s\ninstall the package %s", file, dlerror(), package);
}
