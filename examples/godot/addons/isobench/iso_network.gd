@tool
## The worlds of a game and the doors between them, in packed arrays. IsoBuilder makes one. So does
## `isobench network INPUT -o NAME.res`, which adds nodes for IsoRouter. Treat the arrays as read-only.
##
## Worlds and nodes are numbers from 0. In each array of starts, item i has the entries from starts[i] up to starts[i + 1].
class_name IsoNetwork
extends Resource

const _World = preload("iso_world.gd")

const FORMAT: int = 2

@export var format: int = 0
@export var world_names: PackedStringArray
## IsoWorlds, or null where a world has only nodes. Format 1 has none.
@export var worlds: Array[Resource] = []

@export_group("Doors")
## Two entries for each way through a door: the side where it starts, and the side where it ends.
@export var door_worlds: PackedInt32Array
@export var door_positions: PackedVector3Array
@export var door_names: PackedStringArray

@export_group("Nodes")
@export var world_starts: PackedInt32Array ## of nodes
@export var positions: PackedVector3Array
@export var arc_starts: PackedInt32Array ## by node
@export var arc_ends: PackedInt32Array
@export var arc_costs: PackedFloat64Array
## Each world's nodes as a k-d tree whose root is the middle entry. An entry is 4 * node + axis.
@export var tree: PackedInt32Array
## By world, for those that have a mesh but no IsoWorld. A world's first nodes are the middles of its triangles.
@export var triangle_starts: PackedInt32Array
@export var vertices: PackedVector3Array
@export var corners: PackedInt32Array ## three vertices for each triangle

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

## The names of the doors that no walk may pass. It is not saved.
var locked_doors: Dictionary[String, bool] = {}

var _is_complete: bool = false


## -1 if there is no such world.
func find_world(name: String) -> int:
	return world_names.find(name)


func world_of(node: int) -> int:
	return world_starts.bsearch(node, false) - 1


func has_mesh(world: int) -> bool:
	complete()
	return world >= 0 and world < worlds.size() and worlds[world] != null and not worlds[world].corners.is_empty()


## Closes or opens a door both ways, for every walker of this network.
func set_door_locked(name: String, is_locked: bool) -> void:
	if not name in door_names:
		push_error("The network has no door named \"%s\"" % name)
	elif is_locked:
		locked_doors[name] = true
	else:
		locked_doors.erase(name)


## The two sides of a Skelerealms door have a name each, and either locks it.
func is_door_locked(name: String) -> bool:
	var side: int = door_names.find(name)
	return side >= 0 and (locked_doors.has(name) or locked_doors.has(door_names[side ^ 1]))


## Makes every world's map now, and not when a walk first needs it. Call it before other threads walk.
func load_maps() -> void:
	for world: int in world_names.size():
		if has_mesh(world):
			worlds[world].get_map()


func add_door(world: int, position: Vector3, name: String, far_world: int, far_position: Vector3, far_name: String) -> void:
	door_worlds.append_array([world, far_world])
	door_positions.append_array([position, far_position])
	door_names.append_array([name, far_name])


## Of equally near nodes, the lowest. -1 if the world is unknown or has no nodes.
func nearest_node(world: int, position: Vector3) -> int:
	if world < 0 or world + 1 >= world_starts.size():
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


## Reports an error if this add-on cannot read the network.
func check_format() -> bool:
	if format < 1 or format > FORMAT:
		push_error("The network is of format %d, but this add-on reads formats 1 to %d" % [format, FORMAT])
	return format >= 1 and format <= FORMAT


## Gives the worlds that came as nodes and triangles their doors and their IsoWorld. IsoWalker calls it.
func complete() -> void:
	if _is_complete:
		return
	_is_complete = true
	worlds.resize(world_names.size())
	for world: int in worlds.size():
		if worlds[world] == null and not corners.is_empty():
			_add_doors_from_arcs(world)
			if triangle_starts[world] < triangle_starts[world + 1]:
				worlds[world] = _world_from_triangles(world)
		if worlds[world] != null:
			worlds[world].survey()


func _add_doors_from_arcs(world: int) -> void:
	var first: int = world_starts[world]
	var end: int = world_starts[world + 1]
	for arc: int in range(arc_starts[first], arc_starts[end]):
		var far: int = arc_ends[arc]
		if far < first or far >= end:
			add_door(world, positions[arc_starts.bsearch(arc, false) - 1], "", world_of(far), positions[far], "")


func _world_from_triangles(world: int) -> _World:
	var result: _World = _World.new()
	# The triangles are joined already, so that only equal corners may merge.
	result.cell_size = 0.01
	result.cell_height = 0.01
	result.merge_scale = 0.01
	var own: PackedInt32Array = corners.slice(3 * triangle_starts[world], 3 * triangle_starts[world + 1])
	var points: PackedVector3Array = []
	var triangles: Array[PackedInt32Array] = []
	for corner: int in own:
		points.append(vertices[corner])
		if points.size() % 3 == 0:
			triangles.append(PackedInt32Array(range(points.size() - 3, points.size())))
	result.add_region(points, triangles, _World.ALL_LAYERS, Vector2(1.0, 0.0), false)
	# The last nodes are the ends of doors and links. Each lies in one triangle, where a shared side lies in two.
	var first_side: int = world_starts[world] + triangles.size()
	var is_middle: Callable = func(node: int) -> bool: return node >= world_starts[world] and node < first_side
	var first_end: int = world_starts[world + 1]
	while first_end > first_side \
			and Array(arc_ends.slice(arc_starts[first_end - 1], arc_starts[first_end])).filter(is_middle).size() < 2:
		first_end -= 1
	for node: int in range(first_end, world_starts[world + 1]):
		for arc: int in range(arc_starts[node], arc_starts[node + 1]):
			var far: int = arc_ends[arc]
			if far >= first_end and far < world_starts[world + 1]:
				if arc_costs[arc] == 0.0:
					add_door(world, positions[node], "", world, positions[far], "")
				else:
					result.add_link(positions[node], positions[far], _World.ALL_LAYERS, Vector2(1.0, 0.0), false)
	return result
