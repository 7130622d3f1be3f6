# Saves rows of square regions with random gaps and links, and lists which trips between them the engine completes.
extends Node

const SQUARES: int = 5
const SIDE: float = 8

var is_flat: bool
var unit: float  # the engine's margin and link radius are four times as large in 2D


func run(folder: String, count: int) -> void:
	for number: int in count:
		is_flat = number % 2 == 1
		unit = 4.0 if is_flat else 1.0
		var middles: Array[Vector2] = []
		var root: Node = row(middles)
		var scene: PackedScene = PackedScene.new()
		scene.pack(root)
		ResourceSaver.save(scene, folder.path_join("row%d.%s" % [number, "tscn" if number % 4 < 2 else "scn"]))
		add_child(root)
		for _frame: int in 8:
			await get_tree().physics_frame
		var text: String = ""
		for from: Vector2 in middles:
			for to: Vector2 in middles:
				text += "%f %f %f %f %d\n" % [from.x, from.y, to.x, to.y, int(arrives(from, to))]
		FileAccess.open(folder.path_join("row%d.txt" % number), FileAccess.WRITE).store_string(text)
		root.free()


func point(at: Vector2) -> Variant:
	if is_flat:
		return at
	return Vector3(at.x, 0, at.y)


func add(root: Node, type: String) -> Node:
	var node: Node = ClassDB.instantiate(type + ("2D" if is_flat else "3D"))
	root.add_child(node, true)
	node.owner = root
	node.set("enabled", type == "NavigationRegion" or randi() % 5 > 0)
	return node


func row(middles: Array[Vector2]) -> Node:
	var root: Node = Node.new()
	root.name = "Row"
	var half: Vector2 = Vector2(SIDE, SIDE) * unit / 2
	var mesh: Resource = ClassDB.instantiate("NavigationPolygon" if is_flat else "NavigationMesh")
	mesh.set("vertices", [-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)].map(point))
	for polygon: Array in [[], [0, 2], [0, 1, 2, 3]]:
		mesh.call("add_polygon", PackedInt32Array(polygon))
	var middle: Vector2 = Vector2.ZERO
	for _square: int in SQUARES:
		middle += Vector2(SIDE + [0, 0.1, 0.2, 0.3, 3].pick_random(), [0, 0, 1, 3].pick_random()) * unit
		middles.append(middle)
		var region: Node = add(root, "NavigationRegion")
		region.set("position", point(middle))
		region.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
		region.set("use_edge_connections", randi() % 6 > 0)
	for _link: int in 2:
		var link: Node = add(root, "NavigationLink")
		var origin: Vector2 = middles.pick_random()
		link.set("position", point(origin))
		link.set("bidirectional", randi() % 2 == 0)
		for end: String in ["start_position", "end_position"]:
			var beyond_side: float = [-2, -2, 0.8, 1.2].pick_random() * unit
			link.set(end, point(middles.pick_random() + Vector2(0, half.y + beyond_side) - origin))
	return root


func arrives(from: Vector2, to: Vector2) -> bool:
	var path: Array
	if is_flat:
		path = NavigationServer2D.map_get_path(get_viewport().world_2d.navigation_map, from, to, true)
	else:
		path = NavigationServer3D.map_get_path(get_viewport().world_3d.navigation_map, point(from), point(to), true)
	return path[-1].distance_to(point(to)) < 0.01
