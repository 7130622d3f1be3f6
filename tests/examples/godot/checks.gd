## Runs each function named check_* in the engine. The argument is a folder to write to.
extends Node

const _Builder = preload("res://addons/isobench/iso_builder.gd")
const _Packed = preload("res://addons/isobench/iso_network.gd")
const _Rebuild = preload("res://addons/isobench/rebuild.gd")
const _Walker = preload("res://addons/isobench/iso_walker.gd")
const _Waypoint = preload("res://addons/isobench/iso_waypoint.gd")

var folder: String


func _ready() -> void:
	folder = OS.get_cmdline_user_args()[0]
	seed(1)
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("check_"):
			print(method.name)
			expect(await call(method.name), true) # a release build ends a function at an error, and says nothing
			await get_tree().process_frame
			for child: Node in get_children():
				child.free()
	print("all checks ran")
	get_tree().quit()


func expect(got: Variant, right: Variant) -> void:
	if not (absf(got - right) < 0.01 if got is float else got == right):
		print("FAILED: %s is not %s" % [got, right])


# Each has navigation maps of its own.
func stage(root: Node) -> Node:
	var viewport: SubViewport = SubViewport.new()
	viewport.own_world_3d = true
	viewport.add_child(root)
	add_child(viewport)
	return root


func scene(path: String) -> Node:
	return stage(load("res://cases/%s.tscn" % path).instantiate())


func build(roots: Dictionary) -> _Packed:
	var builder: _Builder = _Builder.new()
	for world: String in roots:
		builder.add_world(world, roots[world])
	return builder.finish()


func rebuild(sources: PackedStringArray, file: String = "") -> _Packed:
	var command: _Rebuild = _Rebuild.new()
	add_child(command)
	var path: String = folder.path_join(file if file else "%d.res" % randi())
	return load(path) if command.rebuild(path, sources) else null


# -1 for an empty walk.
static func length_of(walk: Array[_Waypoint]) -> float:
	var length: float = 0.0 if walk else -1.0
	for i: int in walk.size() - 1:
		length += 0.0 if walk[i].door else walk[i].position.distance_to(walk[i + 1].position)
	return length


static func doors_of(walk: Array[_Waypoint]) -> Array:
	var doors: Array = Array(walk).map(func(point: _Waypoint) -> String: return point.door)
	doors.reverse()
	return doors.filter(func(door: String) -> bool: return door != "")


static func at(x: float, z: float) -> Vector3:
	return Vector3(x, 0.0, z)


# A floor of squares, 10 metres each, where the rows have a "#", and doors by name.
func floor_with(rows: PackedStringArray, doors: Dictionary = {}) -> NavigationRegion3D:
	var region: NavigationRegion3D = NavigationRegion3D.new()
	var mesh: NavigationMesh = NavigationMesh.new()
	var points: PackedVector3Array = []
	for z: int in rows.size():
		for x: int in rows[z].length():
			if rows[z][x] == "#":
				mesh.add_polygon(PackedInt32Array(range(points.size(), points.size() + 4)))
				points.append_array([at(x, z) * 10, at(x + 1, z) * 10, at(x + 1, z + 1) * 10, at(x, z + 1) * 10])
	mesh.vertices = points
	region.navigation_mesh = mesh
	for door: String in doors:
		var marker: Marker3D = Marker3D.new()
		marker.position = doors[door]
		marker.set_meta("isobench_door", door)
		region.add_child(marker)
	return region


func check_cases() -> bool:
	var lengths: Dictionary = {"seam": 10.0, "layers": 41.62, "link-layers": -1.0, "costs": 41.62, "tilemap": 38.63,
			"tilemap-false-warning": 63.64, "walker-detour": 10.44, "towards": -1.0, "marked-doors": 12.0,
			"foreign-door": 11.31, "world-renamed": 11.31}
	for case: String in lengths:
		var row: PackedStringArray = FileAccess.get_file_as_string("res://cases/%s/q.csv" % case).split("\n")[1].split(",")
		var walker: _Walker = _Walker.new(rebuild(["res://cases/" + case], case + ".res"))
		expect(length_of(walker.find_walk(row[0], at(float(row[1]), float(row[3])), row[4], at(float(row[5]), float(row[7])))),
				lengths[case])
	return true


func check_places() -> bool:
	var middles: Dictionary = {"container": [at(250, 50)], "parallax2d": [at(350, 50)], "static_scaled": [at(5, 5)],
			"script_variable": [at(5, 5), at(15, 5)], "unique_id": [at(5, 5), at(15, 5)]}
	for case: String in middles:
		for network: _Packed in [build({case: scene("placed/cases/" + case)}), rebuild(["cases/placed/cases/%s.tscn" % case])]:
			var corners: PackedVector3Array = network.worlds[0].vertices
			expect(range(0, corners.size(), 4).map(func(i: int) -> Vector3: return (corners[i] + corners[i + 2]) / 2), middles[case])
	var walker: _Walker = _Walker.new(build({"w": scene("placed/cases/merge_2d")}))
	expect(length_of(walker.find_walk("w", at(50, 50), "w", at(150, 50))), 100.0)
	return true


func check_other_maps_and_faults_are_named() -> bool:
	var builder: _Builder = _Builder.new()
	builder.add_world("level", scene("subviewport/level"))
	builder.add_world("plain", scene("foreign-door/level"))
	builder.add_world("tiles", scene("tilemap-false-warning/level"))
	expect(Array(builder.warnings), ["level: V/B is left out: it is on another navigation map, which needs a world of its own"])
	expect(_Walker.new(builder.finish()).find_walk("level", at(5, 5), "level", at(15, 5))[0].position, at(10, 5))
	builder.add_world("lonely", stage(floor_with(["#"], {"hatch": at(1, 1)})))
	expect(builder.finish().door_names.size(), 0)
	expect("\"hatch\" is left out" in builder.warnings[-1], true)
	return true


func check_reasons_and_walks_towards() -> bool:
	var walker: _Walker = _Walker.new(build({"level": scene("towards/level"), "void": stage(Node.new()),
			"far": stage(floor_with(["#"]))}))
	for trip: Array in [["level", _Walker.Reason.UNREACHABLE, 5.0], ["nowhere", _Walker.Reason.UNKNOWN_WORLD, -1.0],
			["void", _Walker.Reason.NO_MESH, -1.0], ["far", _Walker.Reason.UNREACHABLE, -1.0]]:
		expect(walker.find_walk("level", at(5, 5), trip[0], at(25, 5)).size(), 0)
		expect(walker.reason, trip[1])
		expect(length_of(walker.find_walk("level", at(5, 5), trip[0], at(25, 5), [], true)), trip[2])
		expect(walker.reason, trip[1])
	expect(length_of(walker.find_walk("level", Vector3(5, 2, 5), "level", Vector3(12, 2, 5))), 5.0)
	expect(walker.reason, _Walker.Reason.NONE)
	walker = _Walker.new(build({"a": stage(floor_with(["###"], {"near": at(5, 5), "best": at(25, 5)})),
			"b": stage(floor_with(["#.#.#"], {"near": at(5, 5), "best": at(25, 5)}))}))
	var walk: Array[_Waypoint] = walker.find_walk("a", at(5, 5), "b", at(45, 5), [], true)
	expect([doors_of(walk), walk[0].position], [["best"], at(30, 5)])
	return true


func check_layers_and_links() -> bool:
	var walker: _Walker = _Walker.new(build({"level": scene("link-layers/level")}))
	walker.layers = 3
	var walk: Array[_Waypoint] = walker.find_walk("level", at(5, 5), "level", at(25, 5))
	expect(Array(walk).filter(func(point: _Waypoint) -> bool: return point.is_jump).map(
			func(point: _Waypoint) -> Vector3: return point.position), [at(20.5, 5)])
	var shore: Node = scene("link-layers/level")
	shore.get_node("L").navigation_layers = 1
	shore.get_node("B").navigation_layers = 2
	shore.add_child(floor_with(["..", ".#"]))
	shore.get_child(-1).position.z = 1.0
	expect(_Walker.new(build({"w": shore})).find_walk("w", at(5, 5), "w", at(16, 12), [], true)[0].position.x <= 10.0, true)
	walker.layers = 4
	expect([walker.find_walk("level", at(5, 5), "level", at(6, 5)).size(), walker.reason], [0, _Walker.Reason.NO_MESH])
	var yard: NavigationRegion3D = floor_with(["#"])
	var pond: NavigationRegion3D = floor_with([".#"], {"grate": at(15, 5)})
	pond.navigation_layers = 2
	yard.add_child(pond)
	walker = _Walker.new(build({"yard": stage(yard), "sewer": stage(floor_with(["#"], {"grate": at(5, 5)}))}))
	expect(length_of(walker.find_walk("yard", at(5, 5), "sewer", at(6, 5))), -1.0)
	walker.layers = 3
	expect(length_of(walker.find_walk("yard", at(5, 5), "sewer", at(6, 5))), 11.0)
	return true


func check_locks_and_shortcuts() -> bool:
	var road: NavigationRegion3D = floor_with(["#########"], {"west": at(5, 5), "east": at(85, 5)})
	var tunnel: NavigationRegion3D = floor_with(["##"], {"west": at(5, 5), "east": at(15, 5)})
	var network: _Packed = build({"road": stage(road), "tunnel": stage(tunnel)})
	var walker: _Walker = _Walker.new(network)
	expect(doors_of(walker.find_walk("road", at(1, 5), "road", at(80, 5))), ["west", "east"])
	expect(length_of(walker.find_walk("road", at(1, 5), "road", at(80, 5), ["east"])), 79.0)
	expect(length_of(walker.find_walk("road", at(1, 5), "road", at(80, 5))), 19.0)
	network.set_door_locked("west", true)
	expect(doors_of(walker.find_walk("road", at(1, 5), "tunnel", at(6, 5))), ["east"])
	expect([walker.find_walk("road", at(1, 5), "tunnel", at(6, 5), ["east"]).size(), walker.reason], [0, _Walker.Reason.LOCKED])
	expect(length_of(walker.find_walk("road", at(1, 5), "tunnel", at(6, 5), ["east"], true)), 4.0)
	# Only one world is loaded when it changes.
	road.free()
	tunnel.travel_cost = 10.0
	var builder: _Builder = _Builder.new(network)
	builder.add_world("tunnel", tunnel)
	network = builder.finish()
	expect(network.is_door_locked("west"), true)
	network.set_door_locked("west", false)
	walker = _Walker.new(network)
	expect(doors_of(walker.find_walk("road", at(1, 5), "road", at(80, 5))), [])
	expect(doors_of(walker.find_walk("road", at(1, 5), "tunnel", at(6, 5))), ["west"])
	return true


# Against a search that asks the engine for every leg.
func check_random_doors() -> bool:
	var arrivals: int = 0
	for _network: int in 12:
		var doors: Array[Dictionary] = [{}, {}, {}, {}]
		var ends: Array[Array] = [[], []]
		for door: int in 7:
			var first: int = randi() % 4
			for world: int in [first, (first + 1 + randi() % 3) % 4]:
				doors[world][str(door)] = at(randf() * 50, randf() * 30)
		var roots: Dictionary = {}
		for world: int in 4:
			roots[str(world)] = stage(floor_with([["##.##", "#####"].pick_random(), "#...#", ["##.##", "#####"].pick_random()], doors[world]))
		var network: _Packed = build(roots)
		var walker: _Walker = _Walker.new(network)
		for _trip: int in 12:
			var barred: PackedStringArray = [str(randi() % 14)]
			ends = [[randi() % 4, at(randf() * 50, randf() * 30)], [randi() % 4, at(randf() * 50, randf() * 30)]]
			var length: float = length_of(walker.find_walk(str(ends[0][0]), ends[0][1], str(ends[1][0]), ends[1][1], barred))
			var least: float = least_length(network, ends, barred)
			arrivals += int(length >= 0.0)
			expect(length < 0.0 if least == INF else length > least - 0.01 and length < 1.02 * least + 0.01, true)
	expect(arrivals > 40 and arrivals < 140, true)
	return true


func least_length(network: _Packed, ends: Array[Array], barred: PackedStringArray) -> float:
	var places: Array[Array] = ends.duplicate()
	for side: int in network.door_names.size():
		places.append([network.door_worlds[side], network.door_positions[side]])
	var costs: Array = places.map(func(_place: Array) -> float: return INF)
	costs[0] = 0.0
	var queue: Array[int] = [0]
	while queue:
		var from: int = queue.pop_front()
		var map: RID = network.worlds[places[from][0]].get_map()
		for to: int in range(1, places.size()):
			if places[to][0] != places[from][0] or (to > 1 and (to % 2 == 1 or network.door_names[to - 2] in barred)):
				continue
			var path: PackedVector3Array = NavigationServer3D.map_get_path(map, places[from][1], places[to][1], true)
			var cost: float = costs[from]
			for i: int in path.size() - 1:
				cost += path[i].distance_to(path[i + 1])
			var next: int = to + 1 if to > 1 else to
			if cost < costs[next] and path[-1].distance_to(NavigationServer3D.map_get_closest_point(map, places[to][1])) < 0.001:
				costs[next] = cost
				if next > 1:
					queue.append(next)
	return costs[1]


# The builder's walks are those on the map that the nodes themselves have filled.
func expect_engine_walks(root: Node, ends: Array[Vector3]) -> bool:
	var walker: _Walker = _Walker.new(build({"w": root}))
	for _frame: int in 6:
		await get_tree().physics_frame
	var farthest: float = 0.0
	for from: Vector3 in ends:
		for to: Vector3 in ends:
			var path: Array = Array(NavigationServer3D.map_get_path(root.get_world_3d().navigation_map, from, to, true)) \
					if root is Node3D else Array(NavigationServer2D.map_get_path(root.get_world_2d().navigation_map,
					Vector2(from.x, from.z), Vector2(to.x, to.z), true)).map(func(p: Vector2) -> Vector3: return at(p.x, p.y))
			var walk: Array[_Waypoint] = walker.find_walk("w", from, "w", to, [], true)
			expect([walk[-1].position.distance_to(path[0]) < 0.01, walk[0].position.distance_to(path[-1]) < 0.01], [true, true])
			farthest = maxf(farthest, length_of(walk))
	expect(farthest > 10.0, true)
	return true


func check_grid_map() -> bool:
	var grid: GridMap = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(3)
	grid.mesh_library.set_item_navigation_mesh(3, stage(floor_with(["##", "#."])).navigation_mesh)
	grid.mesh_library.set_item_navigation_mesh_transform(3, Transform3D(Basis(), at(-10, -10)))
	grid.bake_navigation = true
	grid.cell_size = Vector3(10, 1, 10)
	grid.cell_scale = 0.5
	grid.position = Vector3(3, 1, 2)
	var ends: Array[Vector3] = []
	for cell: int in 9:
		grid.set_cell_item(Vector3i(cell % 3, 0, cell / 3), 3, [0, 10, 16, 22].pick_random())
		ends.append(at(randf() * 30, randf() * 30))
	expect(await expect_engine_walks(stage(grid), ends), true)
	return true


class GappedTiles:
	extends TileMapLayer

	func _use_tile_data_runtime_update(cell: Vector2i) -> bool:
		return cell.x == 2

	func _tile_data_runtime_update(_cell: Vector2i, data: TileData) -> void:
		data.set_navigation_polygon(0, null)


func check_tile_maps() -> bool:
	var tile_set: TileSet = scene("tilemap/level").get_child(0).tile_set.duplicate(true)
	var half: NavigationPolygon = NavigationPolygon.new()
	half.vertices = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8)]
	half.add_polygon([0, 1, 2])
	tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, half)
	for tiles: Node2D in [TileMapLayer.new(), GappedTiles.new(), TileMap.new()]:
		tiles.tile_set = tile_set
		tiles.position = Vector2(5, 7)
		var ends: Array[Vector3] = []
		for cell: int in 16:
			var place: Array = [Vector2i(cell % 4, cell / 4), 0, Vector2i.ZERO, (randi() % 8) << 12]
			tiles.callv("set_cell", [0] + place if tiles is TileMap else place)
			ends.append(at(randf() * 70, randf() * 70))
		expect(await expect_engine_walks(stage(tiles), ends), true)
	return true


func check_after_a_bake() -> bool:
	var region: NavigationRegion2D = NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.add_outline([Vector2(0, 0), Vector2(100, 0), Vector2(100, 100), Vector2(0, 100)])
	var builder: _Builder = _Builder.new()
	builder.add_world("w", stage(region))
	expect("has no baked mesh" in builder.warnings[0], true)
	region.bake_navigation_polygon(false)
	builder.add_world("w", region)
	expect(length_of(_Walker.new(builder.finish()).find_walk("w", at(0, 50), "w", at(100, 50))), 80.0)
	return true


func check_skelerealms() -> bool:
	var network: _Packed = rebuild(["res://cases/inn"], "inn.res")
	var master: Node = load("res://skelerealms_nav_master.gd").new()
	master.network_path = folder.path_join("inn.res")
	add_child(master)
	var path: Array[NavPoint] = master.calculate_path(NavPoint.new("yard", at(1, 0)), NavPoint.new("inn", Vector3(0, 3, -5)))
	expect(Array(path).map(func(point: NavPoint) -> Array: return [point.world, point.position.round(), point.get("door")]), [
			["yard", at(1, 0), null], ["yard", at(12, 0), null], ["inn", Vector3(0, 3, 0), "yard_side"],
			["inn", Vector3(0, 3, -5), null]])
	network.set_door_locked("inn_side", true)
	expect(master.calculate_path(NavPoint.new("yard", at(1, 0)), NavPoint.new("inn", Vector3(0, 3, -5))).size(), 0)
	var yard: Node = scene("inn/yard")
	var inn: Node = scene("inn/inn")
	inn.get_node("Upstairs/Door").position.z = -2
	expect(length_of(_Walker.new(build({"yard": yard, "inn": inn})).find_walk("yard", at(1, 0), "inn", Vector3(0, 3, -5))), 14.0)
	return true


func check_rebuild() -> bool:
	expect(Array(rebuild(["cases/world-renamed", "cases/seam", "cases/placed/parts"]).world_names),
			["base", "seam-level", "world-renamed-level"])
	var game: Node = Node.new()
	for world: String in ["yard", "cellar"]:
		game.add_child(load("res://cases/marked-doors/%s.tscn" % world).instantiate(), true)
		game.get_child(-1).owner = game
	var packed: PackedScene = PackedScene.new()
	packed.pack(game)
	game.free()
	ResourceSaver.save(packed, folder.path_join("game.tscn"))
	expect(Array(rebuild(["cases/marked-doors", folder.path_join("game.tscn")]).world_names), ["cellar", "yard"])
	expect(rebuild(["cases/seam"], "game.tscn"), null)
	expect(rebuild(["addons"]), null)
	var text: String = FileAccess.get_file_as_string("res://cases/seam/level.tscn").replace("format=3]",
			'format=3]\n[ext_resource type="Resource" path="%s" id="n"]' % folder.path_join("first.res"))
	FileAccess.open(folder.path_join("user.tscn"), FileAccess.WRITE).store_string(text + 'metadata/n = ExtResource("n")')
	FileAccess.open(folder.path_join("menu.tscn"), FileAccess.WRITE).store_string("[gd_scene")
	expect(Array(rebuild([folder.path_join("user.tscn"), folder.path_join("menu.tscn")], "first.res").world_names), ["user"])
	FileAccess.open(folder.path_join("holed.tscn"), FileAccess.WRITE).store_string(
			text.replace(folder.path_join("first.res"), "res://lost.glb").replace('"Resource"', '"PackedScene"')
			+ '\n[node name="Model" parent="." instance=ExtResource("n")]\n')
	expect(rebuild([folder.path_join("holed.tscn")]), null)
	return true


func check_characters() -> bool:
	var hall: Node = scene("tilemap/level")
	var hatch: Node2D = Node2D.new()
	hatch.position = Vector2(8, 8)
	hatch.set_meta("isobench_door", "hatch")
	hall.add_child(hatch)
	var network: _Packed = build({"hall": hall, "cellar": scene("marked-doors/cellar")})
	var hero: Node2D = load("res://character_2d.gd").new()
	hero.network = network
	hero.world = "hall"
	hero.speed = 1000.0
	hall.add_child(hero)
	hero.position = Vector2(40, 40)
	expect(hero.walk_to("cellar", Vector2(6, 5)), true)
	network.set_door_locked("hatch", true)
	expect([await hero.blocked, hero.position], ["hatch", Vector2(8, 8)])
	network.set_door_locked("hatch", false)
	hero.walk_to("cellar", Vector2(6, 5))
	await hero.arrived
	expect([hero.world, hero.position], ["cellar", Vector2(6, 5)])
	return true
