# Saves random scenes in every form, each with the middles of its triangles where the engine then has them.
extends Node

const TYPES: Array[String] = ["Node", "Node3D", "Marker3D", "Node2D", "Control", "StaticBody3D", "Sprite2D", "Timer"]

var folder: String
var is_flat: bool
# The engine finds a part under its res:// path only while it is loaded.
var parts: Array[Resource] = []


func run(to: String, count: int) -> void:
	folder = to
	store("project.godot", "")
	for number: int in count:
		is_flat = number % 2 == 1
		var file: String = "scene%d" % number
		if number % 8 >= 6:
			file += ".tscn"
			store(file, typed_scene())
		else:
			file = save(pack(2), file, "scn", (number >> 1) % 4)
		var root: Node = (load(folder.path_join(file)) as PackedScene).instantiate()
		add_child(root)
		store(file + ".txt", middles_of(root))
		root.free()


func store(file: String, text: String) -> void:
	FileAccess.open(folder.path_join(file), FileAccess.WRITE).store_string(text)


# The forms are text, binary and compressed.
func save(resource: Resource, stem: String, extension: String, form: int) -> String:
	var file: String = stem + (".t" if form == 0 else ".") + extension
	ResourceSaver.save(resource, folder.path_join(file), ResourceSaver.FLAG_COMPRESS if form == 2 else 0)
	return file


func as_part(resource: Resource, extension: String) -> Resource:
	resource.take_over_path("res://" + save(resource, "part%d" % parts.size(), extension, randi() % 3))
	parts.append(resource)
	return resource


func vector(low: float, high: float) -> Variant:
	var result: Vector3 = Vector3(randf_range(low, high), randf_range(low, high), randf_range(low, high))
	if is_flat:
		return Vector2(result.x, result.z)
	return result


# A reader must get past values of every type.
func litter(object: Object) -> void:
	var values: Array = [1 << 40, 0.1, "a\"]\n;é", &"n", ^"../a:b", {1: [null, true]}, Gradient.new()]
	for type: int in TYPE_MAX:
		if type not in [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]:
			var value: Variant = type_convert(null, type)
			if type >= TYPE_ARRAY:
				value.resize(3)
			values.append(value)
	object.set_meta("litter", values)


func region() -> Node:
	var node: Node = ClassDB.instantiate("NavigationRegion2D" if is_flat else "NavigationRegion3D")
	var mesh: Resource = ClassDB.instantiate("NavigationPolygon" if is_flat else "NavigationMesh")
	mesh.set("vertices", [vector(-9, 9), vector(-9, 9), vector(-9, 9)])
	mesh.call("add_polygon", PackedInt32Array([0, 1, 2]))
	node.set("use_edge_connections", false)
	if randi() % 4 == 0:
		litter(mesh)
	node.set("navigation_polygon" if is_flat else "navigation_mesh", mesh if randi() % 2 else as_part(mesh, "res"))
	return node


func pose() -> Dictionary:
	var settings: Dictionary = {"position": vector(-50, 50), "scale": vector(0.5, 2) * (-1 if randi() % 4 == 0 else 1)}
	settings["rotation"] = randf_range(-3, 3) if is_flat else vector(-3, 3)
	settings["top_level"] = randi() % 8 == 0
	if is_flat:
		settings["skew"] = randf_range(-0.5, 0.5)
		settings["pivot_offset"] = vector(-9, 9)
	else:
		settings["rotation_order"] = randi() % 6
	return settings


func pack(depth: int) -> PackedScene:
	var nodes: Array[Node] = []
	for index: int in 6:
		var node: Node
		if index == 5 or randi() % 4 == 0:
			node = region()
		elif depth > 0 and index > 0 and randi() % 4 == 0:
			node = (as_part(pack(depth - 1), "scn") as PackedScene).instantiate()
		else:
			node = ClassDB.instantiate(TYPES.pick_random())
		if node is CanvasItem if is_flat else node is Node3D:
			var settings: Dictionary = pose()
			for key: String in settings:
				node.set(key, settings[key])
		if randi() % 8 == 0:
			litter(node)
			node.add_to_group("group", true)
		node.name = "Nœud %d" % (index + 10 * depth)
		if index > 0:
			nodes[maxi(index - 1 - randi() % 2, 0)].add_child(node)
			node.owner = nodes[0]
		nodes.append(node)
	var scene: PackedScene = PackedScene.new()
	scene.pack(nodes[0])
	nodes[0].free()
	return scene


# As people and tools write scenes: with the parts of a transform, in any order.
func typed_scene() -> String:
	var sample: Node = region()
	var property: String = "navigation_polygon" if is_flat else "navigation_mesh"
	var path: String = as_part((sample.get(property) as Resource).duplicate(), "res").resource_path
	var text: String = '[gd_scene format=3]\n[ext_resource type="Resource" path="%s" id="1"]\n' % path
	for parent: String in ["", ' parent="."', ' parent="N"']:
		text += '[node name="N" type="%s"%s]\n%s = ExtResource("1")\n' % [sample.get_class(), parent, property]
		text += "use_edge_connections = false\n" + ("" if is_flat else "rotation_order = %d\n" % (randi() % 6))
		var settings: Dictionary = pose()
		settings.erase("pivot_offset")
		settings.erase("rotation_order")
		settings["rotation_degrees"] = randf_range(-170, 170) if is_flat else vector(-170, 170)
		if is_flat:
			settings["transform"] = Transform2D(randf(), vector(0.5, 2), randf() / 2, vector(-9, 9))
		else:
			settings["quaternion"] = Quaternion.from_euler(vector(-3, 3))
			settings["transform"] = Transform3D(Basis.from_euler(vector(-3, 3)).scaled_local(vector(0.5, 2)), vector(-9, 9))
		var keys: Array = settings.keys()
		keys.shuffle()
		for key: String in keys.slice(0, 4):
			text += "%s = %s\n" % [key, var_to_str(settings[key])]
	sample.free()
	return text


func middles_of(node: Node) -> String:
	var text: String = ""
	if node is NavigationRegion3D:
		var corners: PackedVector3Array = node.global_transform * node.navigation_mesh.vertices
		var middle: Vector3 = (corners[0] + corners[1] + corners[2]) / 3
		text = "%f %f %f\n" % [middle.x, middle.y, middle.z]
	elif node is NavigationRegion2D:
		var corners: PackedVector2Array = node.global_transform * node.navigation_polygon.vertices
		var middle: Vector2 = (corners[0] + corners[1] + corners[2]) / 3
		text = "%f 0 %f\n" % [middle.x, middle.y]
	for child: Node in node.get_children():
		text += middles_of(child)
	return text
