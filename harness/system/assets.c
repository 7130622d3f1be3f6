#include "harness/system/assets.h"

#include <glib.h>

const char *asset_text(const char *name) {
    for (const Asset *asset = assets; asset->name != NULL; asset++) {
        if (g_str_equal(asset->name, name)) {
            return asset->text;
        }
    }
    g_error("no asset %s", name);
}
