#include "harness/system/topology.h"

#include "datasets/common/number.h"
#include "harness/system/pinning.h"
#include "harness/system/words.h"

#include <glib.h>
#include <hwloc.h>
#include <sched.h>

static cpu_set_t initial_mask;

static void remember_mask(void) {
    sched_getaffinity(0, sizeof initial_mask, &initial_mask);
}

// Runs before the constructors of shared libraries, OpenMP's among them.
__attribute__((section(".preinit_array"), used)) static void (*const remember_mask_early)(void) = remember_mask;

void topology_restore_mask(void) {
    if (CPU_COUNT(&initial_mask) > 0) {
        sched_setaffinity(0, sizeof initial_mask, &initial_mask);
    }
}

typedef struct Topology {
    hwloc_topology_t tree;
    GPtrArray *places; // hwloc_obj_t: one hardware thread of each core, then the second of each, and so on
    int32_t cores;
} Topology;

// Higher for a faster kind of core; 0 where all are alike.
static int rank_of(hwloc_topology_t tree, const struct hwloc_obj *place) {
    int rank = 0;
    const int kind = hwloc_cpukinds_get_by_cpuset(tree, place->cpuset, 0);
    return kind >= 0 && hwloc_cpukinds_get_info(tree, (unsigned)kind, NULL, &rank, NULL, NULL, 0) == 0 ? MAX(rank, 0)
                                                                                                       : 0;
}

static void list_places(Topology *topology) {
    const int core_depth = hwloc_get_type_or_below_depth(topology->tree, HWLOC_OBJ_CORE);
    const unsigned cores = hwloc_get_nbobjs_by_depth(topology->tree, core_depth);
    const int hardware_threads = hwloc_get_nbobjs_by_type(topology->tree, HWLOC_OBJ_PU);
    topology->places = g_ptr_array_new();
    for (unsigned sibling = 0; (int)topology->places->len < hardware_threads; sibling++) {
        const guint first = topology->places->len;
        for (unsigned core = 0; core < cores; core++) {
            hwloc_const_cpuset_t set = hwloc_get_obj_by_depth(topology->tree, core_depth, core)->cpuset;
            hwloc_obj_t place = hwloc_get_obj_inside_cpuset_by_type(topology->tree, set, HWLOC_OBJ_PU, sibling);
            if (place != NULL) {
                guint at = topology->places->len;
                while (at > first &&
                       rank_of(topology->tree, topology->places->pdata[at - 1]) < rank_of(topology->tree, place)) {
                    at--;
                }
                g_ptr_array_insert(topology->places, (gint)at, place);
                topology->cores += sibling == 0;
            }
        }
    }
}

static void tell_workers(const Topology *topology) {
    uint64_t cache_bytes = 0;
    const struct hwloc_obj *first = topology->places->pdata[0];
    for (const struct hwloc_obj *level = first->parent; level != NULL; level = level->parent) {
        cache_bytes += hwloc_obj_type_is_dcache(level->type) ? level->attr->cache.size : 0;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, cache_bytes);
    for (guint i = 0; i < topology->places->len; i++) {
        g_string_append_printf(text, " %u", ((hwloc_obj_t)topology->places->pdata[i])->os_index);
    }
    g_setenv(PLACES_VARIABLE, text->str, TRUE);
}

static const Topology *get_topology(void) {
    static Topology topology;
    // Without both flags hwloc ignores taskset, and pinning would escape the mask.
    const unsigned long flags = HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING;
    if (topology.places == NULL) {
        // hwloc's own plug-ins find devices, and load slowly.
        g_setenv("HWLOC_PLUGINS_PATH", "", FALSE);
        if (hwloc_topology_init(&topology.tree) != 0 || hwloc_topology_set_flags(topology.tree, flags) != 0 ||
            hwloc_topology_load(topology.tree) != 0) {
            g_error("hwloc cannot read this machine's topology");
        }
        list_places(&topology);
        tell_workers(&topology);
    }
    return &topology;
}

int32_t topology_cores(void) {
    return get_topology()->cores;
}

int32_t topology_hardware_threads(void) {
    return (int32_t)get_topology()->places->len;
}

const char *topology_processor(void) {
    hwloc_obj_t package = hwloc_get_obj_by_type(get_topology()->tree, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package != NULL ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    return keep_text(g_strstrip(g_strdup(model != NULL ? model : "unknown")));
}

const char *topology_describe(void) {
    const Topology *topology = get_topology();
    const int packages = hwloc_get_nbobjs_by_type(topology->tree, HWLOC_OBJ_PACKAGE);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %s, %s", counted((uint64_t)packages, "package"),
                    counted((uint64_t)topology->cores, "core"), counted(topology->places->len, "hardware thread"));
    int fastest = 0;
    while (fastest < topology->cores && rank_of(topology->tree, topology->places->pdata[fastest]) ==
                                            rank_of(topology->tree, topology->places->pdata[0])) {
        fastest++;
    }
    if (fastest < topology->cores) {
        g_string_append_printf(text, ", %s, %s", counted((uint64_t)fastest, "performance core"),
                               counted((uint64_t)(topology->cores - fastest), "efficiency core"));
    }
    const hwloc_obj_type_t caches[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
    for (size_t level = 0; level < G_N_ELEMENTS(caches); level++) {
        hwloc_obj_t cache = hwloc_get_obj_by_type(topology->tree, caches[level], 0);
        if (cache != NULL) {
            g_string_append_printf(text, "%s L%zu %s", level == 0 ? ";" : ",", level + 1,
                                   format_bytes((double)cache->attr->cache.size).text);
        }
    }
    return keep_string(text);
}
