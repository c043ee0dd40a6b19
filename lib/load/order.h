/* The order in which a trial's rows are tried: the source's, but a row that gives up a unique value
 * comes before the one that takes it, and suspects come last. */
#ifndef DL_ORDER_H
#define DL_ORDER_H

#include "load/load.h"

struct turns order_of_changes(const struct trial *trial);
/* For rows on their way from the text stage. */
struct turns order_of_conversions(const struct trial *trial);

#endif
