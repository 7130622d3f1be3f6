@tool
## Makes an IsoNetwork from worlds that are in the scene tree, with everything where the engine has put it.
##
## A door is a 2D or 3D node with the metadata `isobench_door`: two of one name, in two worlds, lead to each other.
## Skelerealms' doors lead one way, to their `destination_instance`.
class_name IsoBuilder
extends RefCounted

const _Packed = preload("iso_network.gd")
const _World = preload("iso_world.gd")

const DOOR_KEY: StringName = &"isobench_door"
const _USUAL_COSTS: Vector2 = Vector2(1.0, 0.0)

## By name. A world may be erased, or put here from another builder.
var worlds: Dictionary[String, _World] = {}
## What was left out, and why. Each is also pushed as a warning.
var warnings: PackedStringArray = []

var _base: _Packed
# Of the world that is being added.
var _world: _World
var _name: String
var _root: Node
var _map: RID


## Starts with the worlds and the locks of an earlier builder's network, if one is given.
func _init(base: _Packed = null) -> void:
	if base != null and not base.positions.is_empty():
		push_error("IsoBuilder can only go on from a network that it made, not from one that isobench packed")
	elif base != null:
		_base = base
		for world: int in base.world_names.size():
			worlds[base.world_names[world]] = base.worlds[world]


## Takes the regions, tile maps, grid maps, links and doors under `root`, in place of any world of that name.
func add_world(name: String, root: Node) -> void:
	if not root.is_inside_tree():
		push_error("The root of the world \"%s\" must be in the scene tree" % name)
		return
	_world = _World.new()
	_name = name
	_root = root
	var nodes: Array[Node] = []
	_list_nodes(root, nodes)
	var parts: Array[Node] = nodes.filter(_has_navigation)
	_choose_map(parts)
	for node: Node in parts:
		if _map_of(node) == _map:
			_add_part(node)
		else:
			_warn_of(node, "is on another navigation map, which needs a world of its own")
	for node: Node in nodes:
		_add_door(node)
	worlds[name] = _world


## The network of all worlds so far. The builder can be used again.
func finish() -> _Packed:
	var network: _Packed = _Packed.new()
	network.format = _Packed.FORMAT
	network.world_names = PackedStringArray(worlds.keys())
	network.world_names.sort()
	if _base != null:
		network.locked_doors = _base.locked_doors
	var namesakes: Dictionary[String, Array] = {}
	for name: String in network.world_names:
		network.worlds.append(worlds[name])
		for side: Dictionary in worlds[name].door_sides:
			namesakes.get_or_add(side.key, []).append(side.merged({"world": name}))
	for sides: Array in namesakes.values():
		for side: Dictionary in sides:
			var far: Dictionary = _far_side(side, namesakes)
			if far:
				network.add_door(network.find_world(side.world), side.position, side.name,
						network.find_world(far.world), far.position, far.name)
	return network


## What makes a node a door, or nothing. Only a Skelerealms door has `far`.
static func describe_door(node: Node) -> Dictionary:
	if not (node is Node3D or node is Node2D or node is Control):
		return {}
	if node.has_meta(DOOR_KEY):
		var mark: Variant = node.get_meta(DOOR_KEY)
		return mark.duplicate() if mark is Dictionary else {"name": str(mark), "key": str(mark)}
	if not "destination_instance" in node:
		return {}
	var near: Dictionary = _describe_side(node.get("instance"))
	var far: Dictionary = _describe_side(node.get("destination_instance"))
	if near.is_empty() and far.is_empty():
		return {}
	return {"name": near.name if near.get("name") else str(node.name), "key": near.get("key", ""), "far": far}


# A Skelerealms DoorInstance. One that is embedded in scenes is copied, and known only by what it holds.
static func _describe_side(side: Variant) -> Dictionary:
	if not (side is Resource and "world" in side and side.get("position") is Vector3):
		return {}
	var path: String = "" if "::" in side.resource_path else side.resource_path
	var key: String = path if path else "%s %v" % [side.world, side.position]
	return {"name": path.get_file().get_basename(), "key": key, "world": str(side.world), "position": side.position}


func _far_side(side: Dictionary, namesakes: Dictionary[String, Array]) -> Dictionary:
	if not side.has("far"):
		var pair: Array = namesakes[side.key]
		if pair.size() == 2 and pair[0].world != pair[1].world:
			return pair[1] if side.world == pair[0].world else pair[0]
		_warn("%s: the door \"%s\" is left out: there must be two of that name, in two worlds, but there are %d" % [
				side.world, side.name, pair.size()])
		return {}
	if not worlds.has(side.far.get("world", "")):
		_warn("%s: the door \"%s\" leads to no known world" % [side.world, side.name])
		return {}
	# The stored position may be stale, so the node of the other side counts if there is one.
	var partners: Array = namesakes.get(side.far.key, []).filter(
			func(other: Dictionary) -> bool: return other.world == side.far.world)
	return partners[0] if partners.size() == 1 else side.far


func _warn(text: String) -> void:
	if not text in warnings:
		warnings.append(text)
		push_warning(text)


func _warn_of(node: Node, fault: String) -> void:
	_warn("%s: %s is left out: it %s" % [_name, _root.get_path_to(node), fault])


# A container would place its children only at the end of the frame. A TileMap's layers are internal children.
static func _list_nodes(node: Node, nodes: Array[Node]) -> void:
	if node.is_queued_for_deletion():
		return
	if node is Container:
		node.notification(Container.NOTIFICATION_SORT_CHILDREN)
	nodes.append(node)
	for child: Node in node.get_children(true):
		_list_nodes(child, nodes)


static func _has_navigation(node: Node) -> bool:
	if node is TileMapLayer:
		return node.enabled and node.navigation_enabled and node.tile_set != null \
				and node.tile_set.get_navigation_layers_count() > 0
	if node is GridMap:
		return node.bake_navigation and node.mesh_library != null
	return (node is NavigationRegion3D or node is NavigationRegion2D or node is NavigationLink3D \
			or node is NavigationLink2D) and node.enabled


static func _map_of(node: Node) -> RID:
	var map: RID = node.get_navigation_map()
	if map.is_valid():
		return map
	return node.get_world_2d().navigation_map if node is Node2D else node.get_world_3d().navigation_map


# The root's own map, in 3D or else in 2D. If nothing is on those, that of the first part.
func _choose_map(parts: Array[Node]) -> void:
	var viewport: Viewport = _root.get_viewport()
	var maps: Array = parts.map(_map_of)
	var chosen: int = maps.find(viewport.find_world_3d().navigation_map)
	if chosen < 0:
		chosen = maxi(maps.find(viewport.find_world_2d().navigation_map), 0)
	if parts.is_empty():
		return
	_map = maps[chosen]
	_world.is_2d = parts[chosen] is Node2D
	var server: Object = NavigationServer2D if _world.is_2d else NavigationServer3D
	# The server queues its settings, and the update of any map applies them all.
	var scratch: RID = server.map_create()
	server.map_set_use_async_iterations(scratch, false)
	server.map_force_update(scratch)
	server.free_rid(scratch)
	_world.cell_size = server.map_get_cell_size(_map)
	_world.cell_height = _world.cell_size if _world.is_2d else server.map_get_cell_height(_map)
	_world.merge_scale = server.map_get_merge_rasterizer_cell_scale(_map)
	_world.edge_margin = server.map_get_edge_connection_margin(_map)
	_world.link_radius = server.map_get_link_connection_radius(_map)


static func _lift(point: Variant) -> Vector3:
	return Vector3(point.x, 0.0, point.y) if point is Vector2 else point


func _add_part(node: Node) -> void:
	if node is TileMapLayer:
		_add_tiles(node)
	elif node is GridMap:
		_add_grid(node)
	elif node is NavigationLink3D or node is NavigationLink2D:
		_world.add_link(_lift(node.get_global_start_position()), _lift(node.get_global_end_position()),
				node.navigation_layers, Vector2(node.travel_cost, node.enter_cost), node.bidirectional)
	elif not _add_mesh(node.navigation_polygon if node is Node2D else node.navigation_mesh, node.global_transform,
			node.navigation_layers, Vector2(node.travel_cost, node.enter_cost), node.use_edge_connections):
		_warn_of(node, "has no baked mesh")


# Takes a NavigationMesh and a Transform3D, or a NavigationPolygon and a Transform2D. False if it has no polygons.
func _add_mesh(mesh: Resource, transform: Variant, layers: int, costs: Vector2 = _USUAL_COSTS, joins: bool = true) -> bool:
	if mesh == null or mesh.get_polygon_count() == 0:
		return false
	var points: PackedVector3Array = []
	for point: Variant in transform * mesh.get_vertices():
		points.append(_lift(point))
	var polygons: Array[PackedInt32Array] = []
	for polygon: int in mesh.get_polygon_count():
		polygons.append(mesh.get_polygon(polygon))
	var server: Object = NavigationServer2D if _world.is_2d else NavigationServer3D
	_world.add_region(points, polygons, layers, costs, joins and server.map_get_use_edge_connections(_map))
	return true


func _add_tiles(tiles: TileMapLayer) -> void:
	for cell: Vector2i in _navigable_cells(tiles):
		var data: TileData = tiles.get_cell_tile_data(cell)
		var transform: Transform2D = tiles.global_transform * Transform2D(0.0, tiles.map_to_local(cell))
		for layer: int in tiles.tile_set.get_navigation_layers_count() if data != null else 0:
			var polygon: NavigationPolygon = data.get_navigation_polygon(layer, tiles.is_cell_flipped_h(cell),
					tiles.is_cell_flipped_v(cell), tiles.is_cell_transposed(cell))
			_add_mesh(polygon, transform, tiles.tile_set.get_navigation_layer_layers(layer))


# A script can take the navigation off cells while the game runs. Then only the server knows which are left.
func _navigable_cells(tiles: TileMapLayer) -> Array[Vector2i]:
	var scripted: Node = tiles.get_parent() if tiles.get_parent().is_class("TileMap") else tiles
	if not scripted.has_method("_tile_data_runtime_update"):
		return tiles.get_used_cells()
	tiles.update_internals()
	NavigationServer2D.map_force_update(_map)
	var cells: Dictionary[Vector2i, bool] = {}
	for region: RID in NavigationServer2D.map_get_regions(_map):
		if NavigationServer2D.region_get_owner_id(region) == scripted.get_instance_id():
			cells[tiles.local_to_map(tiles.to_local(NavigationServer2D.region_get_transform(region).origin))] = true
	return tiles.get_used_cells().filter(func(cell: Vector2i) -> bool: return cells.has(cell))


func _add_grid(grid: GridMap) -> void:
	var library: MeshLibrary = grid.mesh_library
	var items: PackedInt32Array = library.get_item_list()
	for cell: Vector3i in grid.get_used_cells():
		var item: int = grid.get_cell_item(cell)
		if item in items:
			var place: Transform3D = Transform3D(grid.get_cell_item_basis(cell) * grid.cell_scale, grid.map_to_local(cell))
			_add_mesh(library.get_item_navigation_mesh(item),
					grid.global_transform * (place * library.get_item_navigation_mesh_transform(item)),
					library.get_item_navigation_layers(item))


func _add_door(node: Node) -> void:
	var side: Dictionary = describe_door(node)
	if side:
		side.position = _lift(node.global_position)
		_world.door_sides.append(side)
	elif node.has_meta(DOOR_KEY):
		_warn_of(node, "is marked as a door, but has no position")
