## Builds res://network.res from all worlds of the project. Run rebuild.tscn in the editor, or:
##   godot --headless --path PROJECT res://addons/isobench/rebuild.tscn -- [OUTPUT [SCENE_OR_FOLDER...]]
##
## Scenes are taken as they are saved: their scripts are removed before they enter the tree.
extends Node

const _Builder = preload("iso_builder.gd")
const _Packed = preload("iso_network.gd")
const _World = preload("iso_world.gd")

const _NAVIGATION_TYPES: PackedStringArray = ["NavigationRegion3D", "NavigationRegion2D", "TileMapLayer", "TileMap", "GridMap"]

# By the path of each scene that has a mesh: its world, and the scenes that it instances.
var _worlds: Dictionary[String, _World] = {}
var _instances: Dictionary[String, PackedStringArray] = {}


func _ready() -> void:
	if get_tree().current_scene != self:
		return
	get_tree().quit(1) # stands if a script error ends this function
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var sources: PackedStringArray = arguments.slice(1) if arguments.size() > 1 else PackedStringArray(["res://"])
	get_tree().quit(0 if rebuild(arguments[0] if arguments else "res://network.res", sources) else 1)


## Returns whether the network was written. This node must be in the tree.
func rebuild(output: String, sources: PackedStringArray) -> bool:
	var old: Resource = load(output) if FileAccess.file_exists(output) else _Builder.new().finish()
	if not old is _Packed:
		return _fail("%s is not a network, so it is not replaced" % output)
	old.take_over_path(output) # scenes that refer to the network must load, even before there is one
	var uid: int = ResourceLoader.get_resource_uid(output) if FileAccess.file_exists(output) else ResourceUID.INVALID_ID
	_worlds.clear()
	_instances.clear()
	for source: String in sources:
		if not _read(source if source.is_absolute_path() else "res://" + source):
			return false
	var builder: _Builder = _Builder.new()
	var paths: Array[String] = _choose_worlds()
	for path: String in paths:
		builder.worlds[_name_of(path, paths)] = _worlds[path]
		print("world %s: %s" % [_name_of(path, paths), path])
	if paths.is_empty():
		return _fail("No scene has a baked navigation region, or a tile map or grid map with navigation")
	var network: _Packed = builder.finish()
	var status: Error = ResourceSaver.save(network, output, ResourceSaver.FLAG_COMPRESS)
	if status != OK:
		return _fail("%s cannot be written: %s" % [output, error_string(status)])
	if uid != ResourceUID.INVALID_ID:
		ResourceSaver.set_uid(output, uid)
	print("wrote %s; worlds: %d, ways through doors: %d" % [output, paths.size(), network.door_worlds.size() >> 1])
	return true


static func _fail(cause: String) -> bool:
	printerr(cause)
	return false


func _read(path: String) -> bool:
	if DirAccess.dir_exists_absolute(path):
		for entry: String in ResourceLoader.list_directory(path):
			var inner: String = path.path_join(entry)
			var is_wanted: bool = entry.get_extension() in ["tscn", "scn"] or (entry.ends_with("/")
					and inner != "res://addons/" and not entry.begins_with(".")
					and not FileAccess.file_exists(inner + ".gdignore"))
			if is_wanted and not _read(inner):
				return false
		return true
	var scene: PackedScene = load(path) as PackedScene
	if scene == null:
		var text: String = FileAccess.get_file_as_string(path) if path.ends_with(".tscn") else ""
		if text.is_empty() or Array(_NAVIGATION_TYPES).any(func(type: String) -> bool: return type in text):
			return _fail("%s cannot be loaded. Mend it, or name the scenes and folders to build from" % path)
		push_warning("%s cannot be loaded, and is left out, as it has no navigation of its own" % path)
	elif _may_have_mesh(scene):
		return _read_scene(path, scene)
	return true


static func _may_have_mesh(scene: PackedScene) -> bool:
	var state: SceneState = scene.get_state()
	for node: int in state.get_node_count():
		var instance: PackedScene = state.get_node_instance(node)
		if state.get_node_type(node) in _NAVIGATION_TYPES or (instance != null and _may_have_mesh(instance)):
			return true
	return false


func _read_scene(path: String, scene: PackedScene) -> bool:
	var root: Node = scene.instantiate()
	if root == null:
		return _fail("%s has a scene or model in it that is missing, or not imported yet. Open it in the editor" % path)
	var instances: PackedStringArray = []
	var nodes: Array[Node] = root.find_children("*", "", true, false)
	for node: Node in nodes:
		if node.scene_file_path:
			instances.append(node.scene_file_path)
	nodes.append(root)
	for node: Node in nodes:
		_silence(node)
	var stage: SubViewport = SubViewport.new()
	stage.own_world_3d = true
	stage.size = Vector2i(ProjectSettings.get_setting("display/window/size/viewport_width"),
			ProjectSettings.get_setting("display/window/size/viewport_height"))
	stage.add_child(root)
	add_child(stage)
	var builder: _Builder = _Builder.new()
	builder.add_world(path, root)
	stage.free()
	if not builder.worlds[path].region_layers.is_empty():
		_worlds[path] = builder.worlds[path]
		_instances[path] = instances
	return true


# What a script says of a door is kept as metadata.
static func _silence(node: Node) -> void:
	var door: Dictionary = _Builder.describe_door(node)
	if door:
		node.set_meta(_Builder.DOOR_KEY, door)
	if node.has_method("_tile_data_runtime_update"):
		push_warning("%s may change its tiles' navigation in a script, which only IsoBuilder sees, during play" % node.name)
	for connection: Dictionary in node.get_incoming_connections():
		if connection.flags & CONNECT_PERSIST:
			connection.signal.disconnect(connection.callable)
	node.set_script(null)


# A scene that another one instances is a part of that, unless a Skelerealms door names it.
func _choose_worlds() -> Array[String]:
	var paths: Array[String] = _worlds.keys().filter(func(path: String) -> bool: return not _only_shows_worlds(path))
	var parts: PackedStringArray = []
	var named: PackedStringArray = []
	for path: String in paths:
		parts.append_array(_instances[path])
		for side: Dictionary in _worlds[path].door_sides:
			named.append(side.get("far", {}).get("world", ""))
	return paths.filter(func(path: String) -> bool: return not path in parts or path.get_file().get_basename() in named)


# Such as a main scene: it adds nothing to a world that it instances, or it instances both sides of a door.
func _only_shows_worlds(path: String) -> bool:
	var keys: Dictionary[String, String] = {}
	for inner: String in _instances[path]:
		if not _worlds.has(inner):
			continue
		if _contents(_worlds[inner]) == _contents(_worlds[path]):
			return true
		for side: Dictionary in _worlds[inner].door_sides:
			var other: String = keys.get_or_add(side.key, inner)
			if other != inner and not other in _instances[inner] and not inner in _instances[other]:
				return true
	return false


static func _contents(world: _World) -> Array:
	return [world.vertices, world.region_layers, world.region_costs, world.link_ends, world.door_sides]


# Scenes of one name are told apart by their folders, as "cave-level" and "forest-level".
static func _name_of(path: String, paths: Array[String]) -> String:
	var name: String = path.get_file().get_basename()
	var namesakes: Array[String] = paths.filter(func(other: String) -> bool: return other.get_file().get_basename() == name)
	var shared: String = path.get_base_dir()
	while not namesakes.all(func(other: String) -> bool: return other.begins_with(shared.path_join(""))):
		shared = shared.get_base_dir()
	return path.trim_prefix(shared.path_join("")).get_basename().replace("/", "-")
