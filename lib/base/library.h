/* Loads a shared library when it is first needed. Starting is most of a small run, and linking
 * them all would take longer than that run does. */
#ifndef DL_LIBRARY_H
#define DL_LIBRARY_H

/* For a macro that lists a library's functions: a struct's members, and the same names as text. */
#define LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define LIBRARY_NAME(name) #name,

/* Fills `functions`, a struct with a pointer for each of `names`, which end with NULL. Does nothing
 * the second time. `package` is where the user gets it. */
void library_load(const char *file, const char *package, const char *const *names, void *functions);

#endif
