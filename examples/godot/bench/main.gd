## Runs one variant on the cases that run.sh has laid out in a folder, and writes its answers and times there.
## Case N is N.json and N.scale for `raster`, or else N.res and N.csv.
extends Node

const ExactNumber = preload("exact_number.gd")
const Packed = preload("res://addons/isobench/iso_network.gd")

# A web build of the engine compiles its interpreter for speed only after some use.
const WARM_UP_USEC: int = 300000

var _script: GDScript
var _is_warm: bool = false


func _ready() -> void:
	get_tree().quit(1) # stands if a script error ends this function
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if arguments.size() != 2:
		printerr("This scene is started by bench/run.sh")
		return
	_script = load(arguments[0])
	if _script == null or not _script.can_instantiate():
		return
	for file: String in DirAccess.get_files_at(arguments[1]):
		var stem: String = arguments[1].path_join(file.get_basename())
		if (file.ends_with(".scale") and not _do_map(stem)) or (file.ends_with(".res") and not _do_network(stem)):
			return
	get_tree().quit(0)


func _create(method: String) -> Object:
	var variant: Object = _script.new()
	if not variant.has_method(method):
		printerr("The variant has no function %s" % method)
		return null
	return variant


func _warm_up(work: Callable) -> void:
	var end: int = Time.get_ticks_usec() + WARM_UP_USEC
	while not _is_warm and Time.get_ticks_usec() < end:
		work.call()
	_is_warm = true


static func _write_times(stem: String, prepare_usec: int, queries_usec: int) -> void:
	var text: String = "prepare_ns,queries_ns\n%d,%d\n" % [1000 * prepare_usec, 1000 * queries_usec]
	FileAccess.open(stem + ".times", FileAccess.WRITE).store_string(text)


static func _read_map(path: String) -> Dictionary:
	var text: String = FileAccess.get_file_as_string(path)
	text = RegEx.create_from_string('"p":\\[([^,]+),([^\\]]+)\\]').sub(text, '"p":["$1","$2"]', true)
	text = RegEx.create_from_string('"(width|height)":([^,}]+)').sub(text, '"$1":"$2"', true)
	var map: Dictionary = JSON.parse_string(text)
	for item: Dictionary in map["cells"]["cells"] + map["cells"]["vertices"]:
		item["p"] = item["p"].map(ExactNumber.parse)
	return map


func _do_map(stem: String) -> bool:
	var variant: Object = _create("fill")
	if variant == null:
		return false
	var map: Dictionary = _read_map(stem + ".json")
	var width: float = ExactNumber.parse(map["info"]["width"])
	var height: float = ExactNumber.parse(map["info"]["height"])
	var scale: float = ExactNumber.parse(FileAccess.get_file_as_string(stem + ".scale"))
	var fill: Callable = Callable(variant, "fill").bind(map["cells"]["cells"], map["cells"]["vertices"], width, height, scale)
	var small_scale: float = minf(scale, 200.0 / maxf(width, height))
	_warm_up(func() -> void: variant.fill(map["cells"]["cells"], map["cells"]["vertices"], width, height, small_scale))
	var start: int = Time.get_ticks_usec()
	var columns: PackedInt32Array = fill.call()
	_write_times(stem, 0, Time.get_ticks_usec() - start)

	var size: Vector2i = Vector2i(roundi(width * scale), roundi(height * scale))
	if columns.size() != size.x * size.y:
		printerr("The bitmap has %d pixels instead of %dx%d" % [columns.size(), size.x, size.y])
		return false
	# isobench takes rows.
	var image: Image = Image.create_from_data(size.y, size.x, false, Image.FORMAT_RGBA8, columns.to_byte_array())
	image.rotate_90(CLOCKWISE)
	image.flip_x()
	FileAccess.open(stem + ".answer", FileAccess.WRITE).store_buffer(image.get_data())
	return true


# Each query as the arguments of snap or route.
static func _read_queries(file: FileAccess, network: Packed) -> Array[Array]:
	var queries: Array[Array] = []
	while file.get_position() < file.get_length():
		var row: PackedStringArray = file.get_csv_line()
		var query: Array = []
		for i: int in range(0, row.size(), 4):
			var numbers: Array = Array(row.slice(i + 1, i + 4)).map(ExactNumber.parse)
			query.append_array([network.find_world(row[i]), Vector3(numbers[0], numbers[1], numbers[2])])
		queries.append(query)
	return queries


func _do_network(stem: String) -> bool:
	var file: FileAccess = FileAccess.open(stem + ".csv", FileAccess.READ)
	var is_snap: bool = file.get_csv_line().size() == 4
	var method: String = "snap" if is_snap else "walk" if _script.new().has_method("walk") else "route"
	var variant: Object = _create(method)
	if variant == null:
		return false
	var start: int = Time.get_ticks_usec()
	var network: Packed = load(stem + ".res")
	variant.prepare(network)
	var prepare_usec: int = Time.get_ticks_usec() - start
	var queries: Array[Array] = _read_queries(file, network)
	if queries:
		_warm_up(variant.callv.bind(method, queries[0]))
	var answers: Array = []
	start = Time.get_ticks_usec()
	for query: Array in queries:
		answers.append(variant.callv(method, query))
	_write_times(stem, prepare_usec, Time.get_ticks_usec() - start)

	var output: FileAccess = FileAccess.open(stem + ".answer", FileAccess.WRITE)
	output.store_line({"snap": "node,x,y,z", "route": "cost,points,nodes", "walk": "length,waypoints"}[method])
	for answer: Variant in answers:
		output.store_line(_walk_row(answer) if method == "walk" else call("_%s_row" % method, network, answer))
	return true


# The engine prints too few digits of a small number.
static func _number(value: float) -> String:
	if value == 0.0 or not is_finite(value):
		return str(value)
	var power: int = floori(log(absf(value)) / log(10.0))
	return "%.14fe%d" % [value / pow(10.0, power), power]


static func _snap_row(network: Packed, node: int) -> String:
	if node < 0:
		return ",,,"
	var position: Vector3 = network.positions[node] if node < network.positions.size() else Vector3.ZERO
	return "%d,%s,%s,%s" % [node, _number(position.x), _number(position.y), _number(position.z)]


static func _walk_row(points: PackedVector3Array) -> String:
	var length: float = 0.0
	var words: PackedStringArray = []
	for i: int in points.size():
		length += points[i].distance_to(points[maxi(i - 1, 0)])
		words.append("%s:%s:%s" % [_number(points[i].x), _number(points[i].y), _number(points[i].z)])
	return "%s,%s" % [_number(length), " ".join(words)] if points else ","


# A step without an arc costs nothing here; isobench reports it.
static func _route_row(network: Packed, nodes: PackedInt32Array) -> String:
	if nodes.is_empty():
		return ",,"
	nodes = nodes.duplicate()
	nodes.reverse()
	var cost: float = 0.0
	for i: int in nodes.size() - 1:
		if nodes[i] >= 0 and nodes[i] < network.positions.size():
			for arc: int in range(network.arc_starts[nodes[i]], network.arc_starts[nodes[i] + 1]):
				cost += network.arc_costs[arc] if network.arc_ends[arc] == nodes[i + 1] else 0.0
	return "%s,%d,%s" % [_number(cost), nodes.size(), " ".join(Array(nodes).map(str))]
