## Finds walks between any two positions of an IsoNetwork. Each thread needs a walker of its own.
##
## A walk starts and ends on the mesh under its positions, and takes a cheapest route. The funnel algorithm (Lee and
## Preparata, 1984) pulls it taut, as seen from above, within the triangles that the route crosses.
class_name IsoWalker
extends RefCounted

const Packed = preload("iso_network.gd")
const Router = preload("iso_router.gd")
const Waypoint = preload("iso_waypoint.gd")

const _TRIANGLES_PER_BOX: int = 8
# A change of slope gets a waypoint if the walk would otherwise be off the floor by this share of its length.
const _SLOPE_SLACK: float = 0.0001

var _network: Packed
var _router: Router
var _walk: Array[Waypoint] = []
# The sides that are crossed after the last waypoint.
var _lefts: PackedVector3Array
var _rights: PackedVector3Array


## The nearest point of a mesh, the triangle there and its nearest node. Without a mesh, only the node counts.
class Spot:
	var position: Vector3
	var triangle: int = -1
	var node: int = -1
	var distance: float = INF


func _init(network: Packed) -> void:
	_network = network
	_router = Router.new(network)


## The waypoints, goal first: pop them from the back. Empty if there is no route, or a world is unknown.
## In a world without a mesh, the walk follows the nodes.
func find_walk(from_world: String, from: Vector3, to_world: String, to: Vector3) -> Array[Waypoint]:
	var start: Spot = _find_spot(_network.find_world(from_world), from)
	var goal: Spot = _find_spot(_network.find_world(to_world), to)
	var nodes: PackedInt32Array = _router.find_route(start.node, goal.node)
	_walk = []
	if nodes.is_empty():
		return _walk
	nodes.reverse()
	_walk.append(Waypoint.new(from_world, start.position, false))
	var triangle: int = start.triangle
	for i: int in range(1, nodes.size()):
		var shared: int = _shared_triangle(nodes[i - 1], nodes[i], triangle)
		if shared >= 0:
			_cross(triangle, shared)
			triangle = shared
			continue
		_pull_taut(_network.positions[nodes[i - 1]])
		var world: int = _network.world_of(nodes[i])
		var name: String = _network.world_names[world]
		_walk.append(Waypoint.new(name, _network.positions[nodes[i]], name != _walk[-1].world or triangle >= 0))
		var triangles: PackedInt32Array = _triangles_at(nodes[i])
		triangle = triangles[0] if triangles else -1
	_cross(triangle, goal.triangle)
	_pull_taut(goal.position)
	_walk.reverse()
	return _walk


func _find_spot(world: int, position: Vector3) -> Spot:
	var spot: Spot = Spot.new()
	if not _network.has_mesh(world):
		spot.node = _network.nearest_node(world, position)
		spot.position = _network.positions[spot.node] if spot.node >= 0 else position
		return spot
	_search_box(world, 1, position, spot)
	if spot.triangle < 0:
		return spot
	var positions: PackedVector3Array = _network.positions
	var middle: int = _network.world_starts[world] + spot.triangle - _network.triangle_starts[world]
	spot.node = middle
	for arc: int in range(_network.arc_starts[middle], _network.arc_starts[middle + 1]):
		var node: int = _network.arc_ends[arc]
		if position.distance_squared_to(positions[node]) < position.distance_squared_to(positions[spot.node]):
			spot.node = node
	return spot


func _box_distance(world: int, box: int, position: Vector3) -> float:
	var low: int = 2 * (_network.box_starts[world] + box)
	return position.distance_squared_to(position.clamp(_network.boxes[low], _network.boxes[low + 1]))


func _search_box(world: int, box: int, position: Vector3, spot: Spot) -> void:
	var first_leaf: int = (_network.box_starts[world + 1] - _network.box_starts[world]) >> 1
	if box < first_leaf:
		var gaps: Array[float] = [_box_distance(world, 2 * box, position), _box_distance(world, 2 * box + 1, position)]
		var nearer: int = int(gaps[1] < gaps[0])
		for half: int in [nearer, 1 - nearer]:
			if gaps[half] < spot.distance:
				_search_box(world, 2 * box + half, position, spot)
		return
	var first: int = _network.triangle_starts[world] + (box - first_leaf) * _TRIANGLES_PER_BOX
	for triangle: int in range(first, mini(first + _TRIANGLES_PER_BOX, _network.triangle_starts[world + 1])):
		var point: Vector3 = _nearest_point(triangle, position)
		if point.distance_squared_to(position) < spot.distance:
			spot.distance = point.distance_squared_to(position)
			spot.position = point
			spot.triangle = triangle


func _corner(triangle: int, index: int) -> Vector3:
	return _network.vertices[_network.corners[3 * triangle + index % 3]]


func _nearest_point(triangle: int, position: Vector3) -> Vector3:
	var origin: Vector3 = _corner(triangle, 0)
	var normal: Vector3 = (_corner(triangle, 1) - origin).cross(_corner(triangle, 2) - origin).normalized()
	var nearest: Vector3 = origin
	var is_inside: bool = true
	for side: int in 3:
		var a: Vector3 = _corner(triangle, side)
		var b: Vector3 = _corner(triangle, side + 1)
		if (b - a).cross(position - a).dot(normal) <= 0.0:
			is_inside = false
			var point: Vector3 = Geometry3D.get_closest_point_to_segment(position, a, b)
			if point.distance_squared_to(position) < nearest.distance_squared_to(position):
				nearest = point
	return position - normal * normal.dot(position - origin) if is_inside else nearest


# A node lies in the triangles whose middles it is joined to, or is the middle of.
func _triangles_at(node: int) -> PackedInt32Array:
	var world: int = _network.world_of(node)
	var first: int = _network.triangle_starts[world]
	var middles: PackedInt32Array = _network.arc_ends.slice(_network.arc_starts[node], _network.arc_starts[node + 1])
	middles.append(node)
	var triangles: PackedInt32Array = []
	for middle: int in middles:
		var triangle: int = first + middle - _network.world_starts[world]
		if triangle >= first and triangle < _network.triangle_starts[world + 1]:
			triangles.append(triangle)
	return triangles


func _shared_triangle(from: int, to: int, current: int) -> int:
	var beyond: PackedInt32Array = _triangles_at(to)
	if current in beyond:
		return current
	for triangle: int in _triangles_at(from):
		if triangle in beyond:
			return triangle
	return -1


# Positive if c is to the left of the line from a to b.
static func _turn(a: Vector3, b: Vector3, c: Vector3) -> float:
	return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)


func _cross(from: int, to: int) -> void:
	if from == to or mini(from, to) < 0:
		return
	var beyond: PackedInt32Array = _network.corners.slice(3 * to, 3 * to + 3)
	for side: int in 3:
		if _network.corners[3 * from + side] in beyond and _network.corners[3 * from + (side + 1) % 3] in beyond:
			var a: Vector3 = _corner(from, side)
			var b: Vector3 = _corner(from, side + 1)
			# Either triangle may be a sliver, which cannot tell the sides apart.
			var across: Vector3 = _corner(to, 0) + _corner(to, 1) + _corner(to, 2) - a - b
			var is_b_left: bool = _turn(a, b, _corner(from, side + 2)) > _turn(a, b, across)
			_lefts.append(b if is_b_left else a)
			_rights.append(a if is_b_left else b)
			return


func _pull_taut(end: Vector3) -> void:
	_lefts.append(end)
	_rights.append(end)
	var gate: int = 0
	while gate < _lefts.size():
		gate = _walk_to_bend(gate) + 1
	_lefts.clear()
	_rights.clear()


# Walks on through the gates from `first` to the next corner or the end, and returns the gate there.
func _walk_to_bend(first: int) -> int:
	var eye: Vector3 = _walk[-1].position
	var last: int = _lefts.size() - 1
	# A gate on which the eye lies hides nothing.
	while first < last and _turn(eye, _rights[first], _lefts[first]) <= 0.0:
		first += 1
	var left: int = first
	var right: int = first
	for gate: int in range(first + 1, last + 1):
		if _turn(eye, _lefts[left], _lefts[gate]) <= 0.0:
			if _turn(eye, _rights[right], _lefts[gate]) < 0.0:
				_walk_straight(first, right, _rights[right])
				return right
			left = gate
		if _turn(eye, _rights[right], _rights[gate]) >= 0.0:
			if _turn(eye, _lefts[left], _rights[gate]) > 0.0:
				_walk_straight(first, left, _lefts[left])
				return left
			right = gate
	_walk_straight(first, last, _lefts[last])
	return last


func _walk_straight(first: int, end: int, to: Vector3) -> void:
	var eye: Vector3 = _walk[-1].position
	var points: PackedVector3Array = []
	for gate: int in range(first, end):
		var left: float = _turn(eye, to, _lefts[gate])
		var right: float = _turn(eye, to, _rights[gate])
		if left > right:
			points.append(_lefts[gate].lerp(_rights[gate], clampf(left / (left - right), 0.0, 1.0)))
	points.append(to)
	for i: int in points.size():
		var before: Vector3 = _walk[-1].position
		var after: Vector3 = points[mini(i + 1, points.size() - 1)]
		var off: float = Geometry3D.get_closest_point_to_segment(points[i], before, after).distance_to(points[i])
		if points[i] != before and (i == points.size() - 1 or off > _SLOPE_SLACK * before.distance_to(after)):
			_walk.append(Waypoint.new(_walk[-1].world, points[i], false))
