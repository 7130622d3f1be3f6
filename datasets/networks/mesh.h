// Gathers the polygons of one world from Godot resources and OBJ files. Errors name the file and the line.
#ifndef DATASETS_NETWORKS_MESH_H
#define DATASETS_NETWORKS_MESH_H

#include "datasets/godot/scene.h"
#include "datasets/networks/warnings.h"
#include "isobench/navmesh.h"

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

// Adds either kind as this region, and returns whether it is baked. One that is not adds nothing.
bool mesh_add_region(Mesh *mesh, const GodotSection *resource, const GodotTransform *transform, MeshRegion region);

// Whether the node is a region or a link.
bool is_navigation_node(const GodotNode *node);

// Each fills an empty mesh: with the regions and links of a scene, or with a file's own resource.
void mesh_read_scene(Mesh *mesh, const GodotScene *scene, Warnings *warnings);
void mesh_read_resource(Mesh *mesh, const GodotFile *file, Warnings *warnings);

// Fills an empty mesh. Refuses one of which much is too steep to stand on, such as a model of a whole level.
bool mesh_read_obj(Mesh *mesh, const char *path, GError **error);

#endif
