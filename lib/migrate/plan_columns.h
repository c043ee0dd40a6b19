#ifndef DL_PLAN_COLUMNS_H
#define DL_PLAN_COLUMNS_H

enum plan_column {
    PLAN_SCHEMA,
    PLAN_TABLE,
    PLAN_SECTION,
    PLAN_SELECT,
    PLAN_JOIN,
    PLAN_WHERE,
    PLAN_RELOADS,
    PLAN_KEY,
    PLAN_OPTIONS,
    PLAN_MODE,
    PLAN_TARGET,
    PLAN_FILES,
    PLAN_COLUMNS,
};

static inline const char *plan_column_name(enum plan_column column)
{
    static const char *const names[] = {"SchemaName",     "TableName",     "Section",
                                        "SelectCriteria", "JoinCriteria",  "WhereCriteria",
                                        "NeedToDelete",   "LookupColumns", "SyncOptions",
                                        "Mode",           "TargetTable",   "SourceFiles"};
    return names[column];
}

#endif
