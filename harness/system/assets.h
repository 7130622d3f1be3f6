// Text files compiled into the program: those under harness/assets.
#ifndef HARNESS_SYSTEM_ASSETS_H
#define HARNESS_SYSTEM_ASSETS_H

typedef struct Asset {
    const char *name; // such as "templates/walkable.c"
    const char *text;
} Asset;

// Ends with a NULL name.
extern const Asset assets[];

// The asset must exist.
const char *asset_text(const char *name);

#endif
