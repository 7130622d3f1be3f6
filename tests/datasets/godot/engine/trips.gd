# Saves fields of square regions under nested transforms, with random seams, gaps, links, layers and costs. For each, it
# saves the builder's network too, and lists which trips the engine completes, and which the add-on does.
extends Node

const Builder = preload("res://addons/isobench/iso_builder.gd")
const Walker = preload("res://addons/isobench/iso_walker.gd")

const COLUMNS: int = 3
const SIDE: float = 8

var is_flat: bool
var unit: float  # the engine's cells, margin and link radius are four times as large in 2D
var root: Node
var middles: Dictionary[Vector2, int]  # with their layers


func run(folder: String, count: int) -> void:
	for number: int in count:
		is_flat = number % 2 == 1
		unit = 4.0 if is_flat else 1.0
		var stem: String = folder.path_join("field%d" % number)
		var scene: PackedScene = field(number % 3 == 0)
		ResourceSaver.save(scene, stem + (".tscn" if number % 4 < 2 else ".scn"))
		root = scene.instantiate()
		add_child(root)
		var builder: Builder = Builder.new()
		builder.add_world("field", root)
		var network_path: String = stem + (".res" if number % 8 < 4 else ".tres")
		ResourceSaver.save(builder.finish(), network_path)
		var walker: Walker = Walker.new(load(network_path))
		for _frame: int in 6:
			await get_tree().physics_frame
		for layers: int in [1, 3]:
			walker.layers = layers
			FileAccess.open("%s-%d.txt" % [stem, layers], FileAccess.WRITE).store_string(trips(walker))
		root.free()


func trips(walker: Walker) -> String:
	var text: String = ""
	var ends: Array = middles.keys().filter(func(middle: Vector2) -> bool: return middles[middle] & walker.layers)
	for from: Vector2 in ends:
		for to: Vector2 in ends:
			var walk: Array = walker.find_legs("field", Vector3(from.x, 0, from.y), "field", Vector3(to.x, 0, to.y))
			text += "%f %f %f %f %d %d\n" % [from.x, from.y, to.x, to.y, int(arrives(from, to, walker.layers)), walk.size()]
	return text


func point(at: Vector2) -> Variant:
	if is_flat:
		return at
	return Vector3(at.x, 0, at.y)


# Turned, scaled or mirrored in the plane.
func add(parent: Node, type: String) -> Node:
	var node: Node = ClassDB.instantiate(type + ("2D" if is_flat else "3D"))
	parent.add_child(node, true)
	node.owner = root
	var angle: float = [0.0, 0.0, PI / 2, PI, randf() * TAU].pick_random()
	var stretch: Vector2 = [Vector2.ONE, Vector2.ONE, Vector2(2, 2), Vector2(-1, 1)].pick_random()
	node.position = point(Vector2(randi() % 20, randi() % 20))
	node.rotation = angle if is_flat else Vector3(0, angle, 0)
	node.scale = stretch if is_flat else Vector3(stretch.x, 1, stretch.y)
	if type != "Node":
		node.navigation_layers = [1, 1, 1, 1, 2, 3].pick_random()
		node.travel_cost = [1, 1, 0.5, 5].pick_random()
		node.enter_cost = [0, 0, 10].pick_random()
	return node


func add_square(region: Node, mesh: Resource, cell: Vector2, turn: float) -> void:
	var middle: Vector2 = (cell * SIDE + Vector2(0, [0, 0, 0, 0, 1].pick_random())) * unit
	var low: Vector2 = middle - Vector2(SIDE / 2 - [0, 0, 0, 0.01, 0.1, 0.2, 0.3].pick_random(), SIDE / 2) * unit
	var high: Vector2 = middle + Vector2(SIDE / 2, SIDE / 2 - [0, 0, 0, 0.01, 0.1, 0.2, 0.3].pick_random()) * unit
	var corners: Array = [low, Vector2(high.x, low.y), high, Vector2(low.x, high.y)]
	if randi() % 8 == 0:
		corners.reverse()
	var first: int = mesh.vertices.size()
	mesh.set("vertices", Array(mesh.vertices) + corners.map(
			func(corner: Vector2) -> Variant: return region.to_local(point(corner.rotated(turn)))))
	for polygon: Array in [[[], [0, 2], [0, 1, 2, 3]], [[0, 1, 2], [0, 2, 3]]].pick_random():
		mesh.add_polygon(PackedInt32Array(polygon.map(func(corner: int) -> int: return first + corner)))
	middles[(middle + Vector2(1, -0.5) * unit).rotated(turn)] = region.navigation_layers


func field(is_turned: bool) -> PackedScene:
	root = Node.new()
	root.name = "Field"
	add_child(root)
	middles = {}
	var turn: float = randf() * TAU if is_turned else 0.0
	var parents: Array[Node] = [root]
	var region: Node = null
	var mesh: Resource
	for cell: int in COLUMNS * COLUMNS:
		if region == null or randi() % 4 > 0:
			parents.append(add(parents.pick_random(), "Node"))
			region = add(parents[-1], "NavigationRegion")
			mesh = ClassDB.instantiate("NavigationPolygon" if is_flat else "NavigationMesh")
			region.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
			region.use_edge_connections = randi() % 4 > 0
		if mesh.get_polygon_count() == 0 or randi() % 4 > 0:
			add_square(region, mesh, Vector2(cell % COLUMNS, cell / COLUMNS), turn)
	for _link: int in 2:
		var link: Node = add(parents.pick_random(), "NavigationLink")
		link.enabled = randi() % 5 > 0
		link.bidirectional = randi() % 2 == 0
		for end: String in ["start_position", "end_position"]:
			var beyond: Vector2 = Vector2(randf(), [randf(), randf(), 5.25, 5.75].pick_random()) * unit
			link.set(end, link.to_local(point(middles.keys().pick_random() + beyond.rotated(turn))))
	var scene: PackedScene = PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func arrives(from: Vector2, to: Vector2, layers: int) -> bool:
	var path: Array
	if is_flat:
		path = NavigationServer2D.map_get_path(get_viewport().world_2d.navigation_map, from, to, true, layers)
	else:
		path = NavigationServer3D.map_get_path(get_viewport().world_3d.navigation_map, point(from), point(to), true, layers)
	return path[-1].distance_to(point(to)) < 0.01
