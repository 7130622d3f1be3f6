@tool
## One world of an IsoNetwork: what the engine's navigation map held, in packed arrays. Treat it as read-only.
##
## Positions are global, and a 2D point (x, y) is (x, 0, y). In each array of starts, item i has the entries from
## starts[i] up to starts[i + 1].
class_name IsoWorld
extends Resource

const ALL_LAYERS: int = 0xFFFFFFFF

@export_group("Map")
@export var is_2d: bool = false
@export var cell_size: float = 0.25
@export var cell_height: float = 0.25
@export var merge_scale: float = 0.1
@export var edge_margin: float = 0.25
@export var link_radius: float = 1.0

@export_group("Regions")
@export var region_layers: PackedInt32Array
@export var region_costs: PackedVector2Array ## to travel and to enter
@export var region_joins: PackedInt32Array ## 1 if it uses edge connections
@export var vertex_starts: PackedInt32Array = [0] ## by region
@export var vertices: PackedVector3Array
@export var polygon_starts: PackedInt32Array = [0] ## by region
@export var corner_starts: PackedInt32Array = [0] ## by polygon
@export var corners: PackedInt32Array ## counted from the region's first vertex

@export_group("Links")
@export var link_layers: PackedInt32Array
@export var link_costs: PackedVector2Array
@export var link_two_way: PackedInt32Array
@export var link_ends: PackedVector3Array ## two for each link

@export_group("")
## The doors as IsoBuilder found them, so that it can pair them again when another world changes.
@export var door_sides: Array[Dictionary] = []

# These are set by survey.
var least_travel_cost: float = 1.0
var is_plain: bool = true ## every walk costs its length, and has no jumps
var common_layers: int = ALL_LAYERS ## those that every region is on
## By the RID of each region and link in the map.
var costs: Dictionary[RID, Vector2] = {}
var links: Dictionary[RID, int] = {}

var _map: RID


func add_region(points: PackedVector3Array, polygons: Array[PackedInt32Array], layers: int, cost: Vector2,
		joins: bool) -> void:
	region_layers.append(layers)
	region_costs.append(cost)
	region_joins.append(int(joins))
	vertices.append_array(points)
	vertex_starts.append(vertices.size())
	for polygon: PackedInt32Array in polygons:
		if polygon.size() >= 3:
			corners.append_array(polygon)
			corner_starts.append(corners.size())
	polygon_starts.append(corner_starts.size() - 1)


func add_link(start: Vector3, end: Vector3, layers: int, cost: Vector2, is_two_way: bool) -> void:
	link_layers.append(layers)
	link_costs.append(cost)
	link_two_way.append(int(is_two_way))
	link_ends.append_array([start, end])


func survey() -> void:
	for layers: int in region_layers:
		common_layers &= layers
	is_plain = link_costs.is_empty() and region_costs.count(Vector2(1.0, 0.0)) == region_costs.size()
	if not is_plain:
		for cost: Vector2 in region_costs + link_costs:
			least_travel_cost = minf(least_travel_cost, cost.x)


## The world's map in NavigationServer2D or NavigationServer3D. The first call makes it, and belongs on the main thread.
## The map is not active, so it costs nothing in a frame.
func get_map() -> RID:
	if _map.is_valid():
		return _map
	var server: Object = NavigationServer2D if is_2d else NavigationServer3D
	_map = server.map_create()
	server.map_set_use_async_iterations(_map, false)
	server.map_set_cell_size(_map, cell_size)
	# A new map merges by whole cells until its scale is changed, even though it reports another.
	server.map_set_merge_rasterizer_cell_scale(_map, merge_scale / 2.0)
	server.map_set_merge_rasterizer_cell_scale(_map, merge_scale)
	server.map_set_edge_connection_margin(_map, edge_margin)
	server.map_set_link_connection_radius(_map, link_radius)
	if not is_2d:
		server.map_set_cell_height(_map, cell_height)
		server.map_set_up(_map, ProjectSettings.get_setting("navigation/3d/default_up"))
	for region: int in region_layers.size():
		_create_region(server, region)
	for link: int in link_layers.size():
		_create_link(server, link)
	server.map_force_update(_map)
	return _map


func region_at(position: Vector3) -> RID:
	if is_2d:
		return NavigationServer2D.map_get_closest_point_owner(get_map(), Vector2(position.x, position.z))
	return NavigationServer3D.map_get_closest_point_owner(get_map(), position)


func is_link_between(link: int, a: Vector3, b: Vector3) -> bool:
	var start: Vector3 = link_ends[2 * link]
	var end: Vector3 = link_ends[2 * link + 1]
	return minf(maxf(a.distance_to(start), b.distance_to(end)), maxf(a.distance_to(end), b.distance_to(start))) <= link_radius


func _create_region(server: Object, region: int) -> void:
	var mesh: Resource = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	mesh.cell_size = cell_size
	mesh.set_vertices(_for_server(vertices.slice(vertex_starts[region], vertex_starts[region + 1])))
	for polygon: int in range(polygon_starts[region], polygon_starts[region + 1]):
		mesh.add_polygon(corners.slice(corner_starts[polygon], corner_starts[polygon + 1]))
	var rid: RID = server.region_create()
	costs[rid] = region_costs[region]
	server.region_set_use_async_iterations(rid, false)
	server.region_set_navigation_layers(rid, region_layers[region] & ALL_LAYERS)
	server.region_set_travel_cost(rid, region_costs[region].x)
	server.region_set_enter_cost(rid, region_costs[region].y)
	server.region_set_use_edge_connections(rid, region_joins[region] != 0)
	server.region_set_map(rid, _map)
	if is_2d:
		server.region_set_navigation_polygon(rid, mesh)
	else:
		mesh.cell_height = cell_height
		server.region_set_navigation_mesh(rid, mesh)


func _create_link(server: Object, link: int) -> void:
	var ends: Variant = _for_server(link_ends.slice(2 * link, 2 * link + 2))
	var rid: RID = server.link_create()
	costs[rid] = link_costs[link]
	links[rid] = link
	server.link_set_navigation_layers(rid, link_layers[link] & ALL_LAYERS)
	server.link_set_travel_cost(rid, link_costs[link].x)
	server.link_set_enter_cost(rid, link_costs[link].y)
	server.link_set_bidirectional(rid, link_two_way[link] != 0)
	server.link_set_start_position(rid, ends[0])
	server.link_set_end_position(rid, ends[1])
	server.link_set_map(rid, _map)


func _for_server(points: PackedVector3Array) -> Variant:
	if not is_2d:
		return points
	var flat: PackedVector2Array = []
	for point: Vector3 in points:
		flat.append(Vector2(point.x, point.z))
	return flat


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _map.is_valid():
		var server: Object = NavigationServer2D if is_2d else NavigationServer3D
		for rid: RID in costs.keys() + [_map]:
			server.free_rid(rid)
