// The worlds that come as navigation meshes and doors.
#ifndef DATASETS_NETWORKS_LEVELS_H
#define DATASETS_NETWORKS_LEVELS_H

#include "datasets/godot/scene.h"
#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

// ---- The polygons of one world, from Godot resources and OBJ files. Errors name the file and the line.

// Who may walk on a region or link, and what that costs: a factor for its length, and a sum for entering it.
typedef struct MeshTerms {
    uint32_t layers;
    float travel_cost, enter_cost;
} MeshTerms;

// The vertices and polygons of one navigation region, up to the first of the next.
typedef struct MeshRegion {
    uint32_t first_vertex, first_polygon;
    MeshTerms terms;
    bool joins_edges; // whether its free edges join those of other regions within the margin
} MeshRegion;

// A jump or a ladder. Its ends are where the scene has them, and count if the mesh lies within the link radius.
typedef struct MeshLink {
    iso_vec3 start, end;
    MeshTerms terms;
    bool is_two_way;
} MeshLink;

// The settings of Godot's navigation map.
typedef struct MeshMap {
    bool is_flat;
    float cell_size, cell_height, merge_scale, edge_margin, link_radius;
} MeshMap;

typedef struct Mesh {
    GArray *vertices, *corners;
    GArray *polygon_starts;  // one more than there are polygons
    GArray *regions, *links; // none in an OBJ file
    MeshMap map;
} Mesh;

Mesh mesh_new(void);
void mesh_clear(Mesh *mesh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mesh, mesh_clear)

// Borrows the mesh's arrays.
iso_navmesh mesh_view(const Mesh *mesh);

// A NavigationMesh, or the NavigationPolygon of a 2D scene.
bool is_navigation_mesh(const GodotSection *object);

// Whether the node is a region or a link.
bool is_navigation_node(const GodotNode *node);

// Each fills an empty mesh: with the regions and links of a scene, or with a file's own resource.
void mesh_read_scene(Mesh *mesh, const GodotScene *scene, Warnings *warnings);
void mesh_read_resource(Mesh *mesh, const GodotFile *file, Warnings *warnings);

// Fills an empty mesh. Refuses one of which much is too steep to stand on, such as a model of a whole level.
bool mesh_read_obj(Mesh *mesh, const char *path, GError **error);

// ---- Levels and their doors. All names and paths here are interned.

typedef struct DoorSide {
    const char *world, *name; // the world may be NULL
    iso_vec3 position;
    const GodotSection *resource; // Skelerealms' door_instance.gd, if it is set and was found
} DoorSide;

// One way through a door. Until doors_pair, the sides are as Skelerealms has stored them.
typedef struct Door {
    DoorSide near, far;
    const GodotSection *node; // if it has one; like the resources, it lasts only as long as the project
    iso_vec3 position;        // of the node
    bool is_marked;           // it leads to the other door of its name
} Door;

typedef struct Level {
    const char *name, *path;
    Mesh mesh;
    GArray *doors;
} Level;

// Adds a level that is named after the file.
Level *level_add(GPtrArray *levels, const char *path);

// The levels in these Godot and OBJ files, in the order of their names. `aliases` gets the name of each scene to which
// a level adds nothing, with the name of that level.
GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *aliases,
                       Warnings *warnings);

// The place of a name among those levels, or -1.
int levels_find(const GPtrArray *levels, const char *name);

// Makes their nodes and arcs. Errors are the cause alone.
bool levels_build(const GPtrArray *levels, uint32_t layers, Warnings *warnings, NetworkBuilder *builder,
                  GError **error);

// Appends the scene's nodes that are marked as doors, and those of Skelerealms' doors that have at least one side.
void doors_read(const GodotScene *scene, GArray *doors, Warnings *warnings);

// Gives each door the sides between which it leads, or drops it. The keys of `networks` name the other worlds.
void doors_pair(const GPtrArray *levels, GHashTable *networks, Warnings *warnings);

// network_world_name, interned.
const char *level_name(const char *path);

#endif
