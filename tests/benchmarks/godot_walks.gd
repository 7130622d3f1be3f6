## The engine's part of godot_walks.sh. A time is the mean over the trips, each at its quickest of several rounds.
extends Node

const Builder = preload("res://addons/isobench/iso_builder.gd")
const Packed = preload("res://addons/isobench/iso_network.gd")
const Walker = preload("res://addons/isobench/iso_walker.gd")

const ROUNDS: int = 5
const SQUARE: float = 4.0

var folder: String


func _ready() -> void:
	folder = OS.get_cmdline_user_args()[1]
	await call(OS.get_cmdline_user_args()[0])
	get_tree().quit()


func rows_of(file: String) -> Array:
	return Array(FileAccess.get_file_as_string(folder.path_join(file)).split("\n", false).slice(1)).map(
			func(line: String) -> PackedStringArray: return line.split(","))


static func point_at(fields: PackedStringArray, first: int) -> Vector3:
	return Vector3(float(fields[first]), float(fields[first + 1]), float(fields[first + 2]))


static func length_of(points: Variant) -> float:
	var length: float = 0.0
	for i: int in points.size() - 1:
		length += points[i].distance_to(points[i + 1])
	return length


# Squares with about one in seven missing, of two triangles each.
func ground(side: int) -> NavigationRegion3D:
	var mesh: NavigationMesh = NavigationMesh.new()
	var points: PackedVector3Array = []
	for corner: int in (side + 1) * (side + 1):
		points.append(Vector3(corner % (side + 1) + randf() * 0.4, 0.0, corner / (side + 1) + randf() * 0.4) * SQUARE)
		if corner % (side + 1) < side and corner / (side + 1) < side and randi() % 7 > 0:
			mesh.add_polygon([corner, corner + 1, corner + side + 2])
			mesh.add_polygon([corner, corner + side + 2, corner + side + 1])
	mesh.vertices = points
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	return region


static func spot_in(region: NavigationRegion3D) -> Vector3:
	var mesh: NavigationMesh = region.navigation_mesh
	var corners: PackedInt32Array = mesh.get_polygon(randi() % mesh.get_polygon_count())
	return mesh.vertices[corners[0]].lerp(mesh.vertices[corners[1]], randf()).lerp(mesh.vertices[corners[2]], randf())


func add_door(name: String, regions: Array, spots: Array) -> void:
	for side: int in 2:
		var marker: Node3D = Node3D.new()
		marker.position = spots[side]
		marker.set_meta("isobench_door", name)
		regions[side].add_child(marker)


# As `isobench generate network` has them: houses, cellars under houses, halls with two near doors, and tunnels.
func make_worlds() -> void:
	seed(1)
	var regions: Array[NavigationRegion3D] = [ground(40)]
	for kind: String in "hhhhhhhhcccwwwtt":
		var room: NavigationRegion3D = ground(8)
		var outer: NavigationRegion3D = regions[regions.size() - 8] if kind == "c" else regions[0]
		var spot: Vector3 = spot_in(outer)
		add_door("%d" % regions.size(), [room, outer], [spot_in(room), spot])
		if kind in "wt":
			var other: Vector3 = spot_in(outer)
			while kind == "w" and other.distance_to(spot) > 3 * SQUARE:
				other = spot_in(outer)
			add_door("%d back" % regions.size(), [room, outer], [spot_in(room), other])
		regions.append(room)
	var builder: Builder = Builder.new()
	for world: int in regions.size():
		add_child(regions[world])
		builder.add_world("w%d" % world, regions[world])
		remove_child(regions[world])
	ResourceSaver.save(builder.finish(), folder.path_join("worlds.res"))
	var text: String = "from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z\n"
	for end: int in 1000:
		var world: int = 0 if randi() % 2 else 1 + randi() % 16
		var spot: Vector3 = spot_in(regions[world])
		text += "w%d,%f,0,%f%s" % [world, spot.x, spot.z, "\n" if end % 2 else ","]
	FileAccess.open(folder.path_join("worlds.csv"), FileAccess.WRITE).store_string(text)
	for region: Node in regions:
		region.free()


func measure() -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".walks.csv"):
			await measure_mesh(file.get_slice(".", 0))
	measure_worlds()


# Adds the times of the engine's legs, each a map and two ends, of find_walk and of find_legs.
func time_trip(legs: Array, walker: Walker, row: PackedStringArray, sums: PackedFloat64Array) -> void:
	var from_world: String = row[0]
	var from: Vector3 = point_at(row, 1)
	var to_world: String = row[4]
	var to: Vector3 = point_at(row, 5)
	var least: PackedFloat64Array = [INF, INF, INF]
	for _round: int in ROUNDS:
		var total: int = 0
		for leg: Array in legs:
			var map: RID = leg[0]
			var a: Variant = leg[1]
			var b: Variant = leg[2]
			var begin: int = Time.get_ticks_usec()
			if a is Vector2:
				NavigationServer2D.map_get_path(map, a, b, true)
			else:
				NavigationServer3D.map_get_path(map, a, b, true)
			total += Time.get_ticks_usec() - begin
		var start: int = Time.get_ticks_usec()
		walker.find_walk(from_world, from, to_world, to)
		var middle: int = Time.get_ticks_usec()
		walker.find_legs(from_world, from, to_world, to)
		least = [minf(least[0], total), minf(least[1], middle - start), minf(least[2], Time.get_ticks_usec() - middle)]
	for i: int in 3:
		sums[i] += least[i]


static func describe_times(sums: PackedFloat64Array, count: int) -> String:
	return "the engine takes %.0f us, find_walk %.2f times that, and find_legs %.2f" % [
			sums[0] / count, sums[1] / sums[0], sums[2] / sums[0]]


# The engine has the mesh in a region of the scene tree, and the add-on has what isobench packed.
func measure_mesh(name: String) -> void:
	var path: String = folder.path_join(name + ".res")
	var mesh: Resource = load(path if FileAccess.file_exists(path) else folder.path_join(name + ".tres"))
	var is_2d: bool = mesh is NavigationPolygon
	var region: Node = NavigationRegion2D.new() if is_2d else NavigationRegion3D.new()
	region.set("navigation_polygon" if is_2d else "navigation_mesh", mesh)
	add_child(region)
	for _frame: int in 6:
		await get_tree().physics_frame
	var server: Object = NavigationServer2D if is_2d else NavigationServer3D
	var walker: Walker = Walker.new(load(folder.path_join(name + ".packed.res")))
	var rows: Array = rows_of(name + ".walks.csv")
	var sums: PackedFloat64Array = [0.0, 0.0, 0.0]
	var longest: float = 0.0
	for row: PackedStringArray in rows:
		var ends: Array = [point_at(row, 1), point_at(row, 5)]
		var points: Array = Array(walker.find_walk(name, ends[0], name, ends[1], [], true)).map(
				func(waypoint: RefCounted) -> Vector3: return waypoint.position)
		if is_2d:
			ends = ends.map(func(end: Vector3) -> Vector2: return Vector2(end.x, end.z))
		var length: float = length_of(server.map_get_path(region.get_navigation_map(), ends[0], ends[1], true))
		longest = maxf(longest, length_of(points) / length if length > 0.0 else 1.0)
		time_trip([[region.get_navigation_map()] + ends], walker, row, sums)
	print("%s: walks are at most %.4f of the engine's; %s" % [name, longest, describe_times(sums, rows.size())])
	region.free()


func measure_worlds() -> void:
	var network: Packed = load(folder.path_join("worlds.res"))
	network.load_maps()
	var walker: Walker = Walker.new(network)
	var rows: Array = rows_of("worlds.csv")
	var exact: Array = rows_of("exact.csv")
	var sums: PackedFloat64Array = [0.0, 0.0, 0.0]
	var counts: Dictionary[String, int] = {"same doors": 0, "within 2%": 0, "no route in either": 0, "neither": 0}
	for i: int in rows.size():
		var legs: Array = walker.find_legs(rows[i][0], point_at(rows[i], 1), rows[i][4], point_at(rows[i], 5))
		var length: float = 0.0
		var for_engine: Array = []
		for leg: RefCounted in legs:
			length += length_of(leg.points)
			for_engine.append([network.worlds[network.find_world(leg.world)].get_map(), leg.points[0], leg.points[-1]])
		var verdict: String = "no route in either" if legs.is_empty() and exact[i][3] == "" else "neither"
		if legs and exact[i][3] != "":
			var ratio: float = length / float(exact[i][3])
			verdict = "same doors" if has_doors_of(legs, exact[i][4]) else "within 2%" if ratio <= 1.02 else "neither"
			if verdict == "neither":
				print("trip %d is %.3f of the exact walk, and %.3f of the engine's through the exact route's doors" % [
						i + 1, ratio, length / engine_length(network, exact[i][4])])
			time_trip(for_engine, walker, rows[i], sums)
		counts[verdict] += 1
	print("17 worlds, beside the exact routes: %s" % counts)
	print("17 worlds: %s; %.2f for find_walk on a new walker, which must learn the legs between doors" % [
			describe_times(sums, rows.size()), first_time(network, rows) / sums[0]])


func first_time(network: Packed, rows: Array) -> float:
	var least: Array = rows.map(func(_row: PackedStringArray) -> float: return INF)
	for _round: int in ROUNDS:
		var walker: Walker = Walker.new(network)
		for i: int in rows.size():
			var ends: Array[Vector3] = [point_at(rows[i], 1), point_at(rows[i], 5)]
			var start: int = Time.get_ticks_usec()
			walker.find_walk(rows[i][0], ends[0], rows[i][4], ends[1])
			least[i] = minf(least[i], Time.get_ticks_usec() - start)
	return least.reduce(func(sum: float, time: float) -> float: return sum + time)


# The length of the engine's walks between the doors of an exact route.
static func engine_length(network: Packed, waypoints: String) -> float:
	var stops: Array = Array(waypoints.split(" ")).map(func(stop: String) -> PackedStringArray: return stop.split(":"))
	var length: float = 0.0
	var first: int = 0
	for last: int in stops.size():
		if last + 1 == stops.size() or stops[last + 1][0] != stops[last][0]:
			length += length_of(NavigationServer3D.map_get_path(network.worlds[network.find_world(stops[last][0])].get_map(),
					point_at(stops[first], 1), point_at(stops[last], 1), true))
			first = last + 1
	return length


static func has_doors_of(legs: Array, waypoints: String) -> bool:
	var leg: int = 0
	for waypoint: String in waypoints.split(" "):
		var fields: PackedStringArray = waypoint.split(":")
		if fields[0] != legs[leg].world:
			leg += 1
			if leg == legs.size() or fields[0] != legs[leg].world or legs[leg].points[0].distance_to(point_at(fields, 1)) > 0.01:
				return false
	return leg == legs.size() - 1
