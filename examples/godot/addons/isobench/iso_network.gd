## A navigation network in packed arrays, as `isobench network PROJECT -o NAME.res` writes it. Treat it as read-only.
##
## Worlds and nodes are numbers from 0. In each array of starts, item i has the entries from starts[i] up to starts[i + 1].
class_name IsoNetwork
extends Resource

const FORMAT: int = 1

@export var format: int = 0
@export var world_names: PackedStringArray
@export var world_starts: PackedInt32Array ## of nodes
@export var positions: PackedVector3Array
@export var arc_starts: PackedInt32Array ## by node
@export var arc_ends: PackedInt32Array
@export var arc_costs: PackedFloat64Array
## Each world's nodes as a k-d tree whose root is the middle entry. An entry is 4 * node + axis.
@export var tree: PackedInt32Array

@export_group("Mesh")
## By world. A world's first nodes are the middles of its triangles.
@export var triangle_starts: PackedInt32Array
@export var vertices: PackedVector3Array
@export var corners: PackedInt32Array ## three vertices for each triangle
@export var box_starts: PackedInt32Array ## by world
## The low and the high corner of each box. Within a world, box 1 is the root and box b encloses 2b and 2b + 1. Those of
## the second half enclose eight triangles each.
@export var boxes: PackedVector3Array

@export_group("Hierarchy")
## By node: the arcs and shortcuts, or ways, to more important nodes. Those from more important nodes follow in a second
## half, unless they are the same.
@export var way_starts: PackedInt32Array
@export var way_ends: PackedInt32Array
@export var way_costs: PackedFloat64Array
## Step 2w goes along way w to its end, and step 2w + 1 comes back. For a step along an arc, this has ~node, where it
## arrives. A step s along a shortcut consists of the steps way_halves[s] + 1 and way_halves[s ^ 1].
@export var way_halves: PackedInt32Array
## By node: its row and column in the two tables of the most important nodes, or -1.
@export var core_places: PackedInt32Array
@export var core_costs: PackedFloat64Array
@export var core_ways: PackedInt32Array ## the last way of the cheapest route
## Laid out like way_starts: the entries, or ways into the core, that a cheapest route may need. A node of the core has
## itself. Otherwise, the low 16 bits count the node's ways, and the high bits count the entries at the end of that way.
@export var entry_starts: PackedInt32Array
@export var entries: PackedInt32Array
## Laid out like way_starts: a bit for each of 64 parts of the network to which ways lead more cheaply than through
## the core.
@export var zones: PackedInt64Array


## -1 if there is no such world.
func find_world(name: String) -> int:
	return world_names.find(name)


func world_of(node: int) -> int:
	return world_starts.bsearch(node, false) - 1


func has_mesh(world: int) -> bool:
	return world >= 0 and world < world_names.size() and triangle_starts[world] < triangle_starts[world + 1]


## Of equally near nodes, the lowest. -1 if the world is unknown or has no nodes.
func nearest_node(world: int, position: Vector3) -> int:
	if world < 0 or world >= world_names.size():
		return -1
	var best: int = -1
	var least: float = INF
	var first: int = world_starts[world]
	var end: int = world_starts[world + 1]
	var others: Array[Vector2i] = []
	var gaps: PackedFloat64Array = []
	while true:
		while first < end:
			var middle: int = (first + end) >> 1
			var node: int = tree[middle] >> 2
			var offset: Vector3 = position - positions[node]
			var distance: float = offset.length_squared()
			if distance <= least and (distance < least or node < best or best < 0):
				least = distance
				best = node
			var gap: float = offset[tree[middle] & 3]
			gaps.append(gap)
			if gap < 0.0:
				others.append(Vector2i(middle + 1, end))
				end = middle
			else:
				others.append(Vector2i(first, middle))
				first = middle + 1
		# Squared as a Vector3 does it, so that it rounds like the distances.
		var waiting: int = gaps.size() - 1
		while waiting >= 0 and Vector3(gaps[waiting], 0.0, 0.0).length_squared() > least:
			waiting -= 1
		if waiting < 0:
			break
		first = others[waiting].x
		end = others[waiting].y
		others.resize(waiting)
		gaps.resize(waiting)
	return best
