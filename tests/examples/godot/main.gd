## Takes the place of the example's main scene for the tests. The arguments are a task and its paths.
extends Node

const Character = preload("res://character.gd")
const Packed = preload("res://addons/isobench/iso_network.gd")
const Router = preload("res://addons/isobench/iso_router.gd")
const Walker = preload("res://addons/isobench/iso_walker.gd")
const Waypoint = preload("res://addons/isobench/iso_waypoint.gd")


func _ready() -> void:
	var arguments: Array = OS.get_cmdline_user_args()
	var status: Variant = await callv(arguments[0], arguments.slice(1))
	get_tree().quit(0 if status == true else 1)


# A line for each trip, with the world, position and jump of each waypoint.
func walks(network_path: String, trips_path: String, output_path: String) -> bool:
	var network: Packed = load(network_path)
	var walker: Walker = Walker.new(network)
	var trips: FileAccess = FileAccess.open(trips_path, FileAccess.READ)
	var output: FileAccess = FileAccess.open(output_path, FileAccess.WRITE)
	trips.get_line()
	while trips.get_position() < trips.get_length():
		var row: PackedStringArray = trips.get_csv_line()
		var from: Vector3 = Vector3(float(row[1]), float(row[2]), float(row[3]))
		var to: Vector3 = Vector3(float(row[5]), float(row[6]), float(row[7]))
		var walk: Array[Waypoint] = walker.find_walk(row[0], from, row[4], to)
		while walk:
			var next: Waypoint = walk.pop_back()
			var at: Vector3 = next.position
			output.store_string("%d %.6f %.6f %.6f %d " % [network.find_world(next.world), at.x, at.y, at.z, int(next.is_jump)])
		output.store_line("")
	return true


# A line for each trip between two nodes, with the cost and the nodes.
func routes(network_path: String, trips_path: String, output_path: String) -> bool:
	var router: Router = Router.new(load(network_path))
	var output: FileAccess = FileAccess.open(output_path, FileAccess.WRITE)
	for trip: String in FileAccess.get_file_as_string(trips_path).split("\n", false):
		var nodes: PackedInt32Array = router.find_route(int(trip.get_slice(",", 0)), int(trip.get_slice(",", 1)))
		output.store_line("%d %s" % [router.cost, " ".join(Array(nodes).map(str))] if nodes else "")
	return true


func character(network_path: String) -> bool:
	var hero: Character = Character.new()
	hero.network = load(network_path)
	hero.world = "yard"
	hero.position = Vector3(1, 0, 0)
	hero.speed = 100.0
	add_child(hero)
	hero.world_changed.connect(func(world: String) -> void: print("entered %s at %v" % [world, hero.position]))
	if hero.walk_to("nowhere", Vector3.ZERO) or not hero.walk_to("inn", Vector3(0, 3, -5)):
		return false
	await hero.arrived
	print("arrived in %s at %v" % [hero.world, hero.position])
	return true


# The least of three times for each form. Nothing keeps a resource, so each round reads the files again.
func loading(network_path: String, objects_folder: String) -> bool:
	var least: Array[float] = [INF, INF]
	for _round: int in 3:
		var start: int = Time.get_ticks_usec()
		var loaded: Array[Resource] = [load(network_path)]
		var middle: int = Time.get_ticks_usec()
		for file: String in DirAccess.get_files_at(objects_folder):
			loaded.append(load(objects_folder.path_join(file)))
		least = [minf(least[0], middle - start), minf(least[1], Time.get_ticks_usec() - middle)]
		if null in loaded:
			return false
	print("loading: packed %.1f ms, objects %.0f ms, ratio %.0f" % [least[0] / 1000, least[1] / 1000, least[1] / least[0]])
	return true
