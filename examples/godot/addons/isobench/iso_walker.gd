@tool
## Finds walks between any two positions of an IsoNetwork. Each thread needs a walker of its own.
##
## The engine's navigation server finds each leg, which is the part of a walk within one world. The walker only chooses
## the doors. It takes a leg to be straight until a cheapest route needs it, then asks the engine and chooses again
## (Dellin and Srinivasa's lazy shortest path, 2016). Legs between doors are kept for later walks.
class_name IsoWalker
extends RefCounted

## Why the last walk does not arrive.
enum Reason {
	NONE, ## it arrives
	UNKNOWN_WORLD,
	NO_MESH, ## the start's or the goal's world has nothing to walk on, on these layers
	LOCKED, ## every way leads through a locked or barred door
	UNREACHABLE,
}

# These have odd names, as a global class of the game, such as World or Door, would take their place.
const _Packed = preload("iso_network.gd")
const _Router = preload("iso_router.gd")
const _Waypoint = preload("iso_waypoint.gd")
const _World = preload("iso_world.gd")

# Positions this near are one, as are those within the rounding of their coordinates.
const _NEAR: float = 0.001
const _ROUNDING: float = 0.000001
# Other doors are tried only if they might save more than this.
const _SLACK: float = 1.01
# On a walk towards a goal, ending nearer counts for more than any saving on the way.
const _COST_OF_GAP: float = 10000.0

## The navigation layers to walk on, as in the engine.
var layers: int = 1:
	set(value):
		if value != layers:
			layers = value
			_forget_legs()
## A Reason.
var reason: int = Reason.NONE

var _network: _Packed
var _router: _Router
var _numbers: Dictionary[String, int] = {}
var _worlds: Array[_World] = [] # null without a mesh
var _query_3d: NavigationPathQueryParameters3D = NavigationPathQueryParameters3D.new()
var _query_2d: NavigationPathQueryParameters2D = NavigationPathQueryParameters2D.new()
var _result_3d: NavigationPathQueryResult3D = NavigationPathQueryResult3D.new()
var _result_2d: NavigationPathQueryResult2D = NavigationPathQueryResult2D.new()
var _result: RefCounted # one of those two
var _asked: _World # whose map the query has
var _asked_number: int
var _simple_world: Variant = null # its name, if any walk within it is one plain leg
var _doors: Array[_Door] = []
var _exits_by_goal: Dictionary[int, Array] = {}
# The walk's own ends, as a door that comes out at the start and one that is entered at the goal.
var _start: _Door = _Door.new()
var _goal: _Door = _Door.new()
var _last_doors: Array[_Door] = [] # those with a leg to this goal
var _cost_of_gap: float = INF


## One way through a door.
class _Door:
	var names: PackedStringArray
	var from_world: int
	var from: Vector3
	var to_world: int
	var to: Vector3
	var is_on_mesh: bool = false # its ends have been moved there
	var is_off_layers: bool = false
	var legs: Dictionary[int, IsoLeg] = {} # by the number of the next door
	var number: int = -1
	var back: int = -1 # the way back through the same door
	var costs: PackedFloat64Array # the same, or else a guess; empty until a search passes the door


## The part of a walk that lies in one world, from its start or a door to the next door or its end. Treat it as read-only.
class IsoLeg:
	var world: String
	var points: PackedVector3Array ## start first
	var jumps: PackedInt32Array ## which points are reached by a link
	var door: String ## the name of the door by which it is reached, if any
	var cost: float = INF ## its length, weighted by the costs of regions and links; only where there is a mesh
	var gap: float = 0.0 ## by how much it falls short of a goal behind doors


func _init(network: _Packed) -> void:
	_network = network if network.check_format() else _Packed.new()
	for world: int in _network.world_names.size():
		_numbers[_network.world_names[world]] = world
		_worlds.append(_network.worlds[world] if _network.has_mesh(world) else null)
	for query: RefCounted in [_query_3d, _query_2d]:
		query.path_search_max_polygons = 0
		query.simplify_epsilon = _NEAR
	_forget_legs()


## The waypoints, goal first: pop them from the back. Each end moves to the nearest point of its world's mesh, and in a
## world without one the walk follows the nodes. If the goal cannot be reached, `reason` says why, and the walk is empty.
##
## With `towards`, such a walk ends before the first locked or barred door on the way, or else as near to the goal as it
## can. It is still empty if it cannot enter the goal's world.
func find_walk(from_world: String, from: Vector3, to_world: String, to: Vector3,
		barred_doors: PackedStringArray = PackedStringArray(), towards: bool = false) -> Array[_Waypoint]:
	var walk: Array[_Waypoint] = []
	# On a small mesh, each call and object here costs a twentieth of the engine's search.
	if from_world == to_world and from_world == _simple_world:
		var points: PackedVector3Array = _ask(from, to)
		if points and points[-1].distance_to(to) <= _NEAR:
			reason = Reason.NONE
		elif not _may_take(points, to, towards):
			return walk
		points.reverse()
		for point: Vector3 in points:
			var waypoint: _Waypoint = _Waypoint.new()
			waypoint.world = from_world
			waypoint.position = point
			walk.append(waypoint)
		return walk
	for leg: IsoLeg in find_legs(from_world, from, to_world, to, barred_doors, towards):
		var first: int = walk.size()
		var world: String = leg.world
		for point: Vector3 in leg.points:
			var waypoint: _Waypoint = _Waypoint.new()
			waypoint.world = world
			waypoint.position = point
			walk.append(waypoint)
		for jump: int in leg.jumps:
			walk[first + jump].is_jump = true
		if first > 0:
			walk[first].is_jump = true
			walk[first].door = leg.door
	walk.reverse()
	return walk


## The same walk as legs, start first. This is faster, as it makes no object for each point.
func find_legs(from_world: String, from: Vector3, to_world: String, to: Vector3,
		barred_doors: PackedStringArray = PackedStringArray(), towards: bool = false) -> Array[IsoLeg]:
	if from_world == to_world and from_world == _simple_world:
		var leg: IsoLeg = IsoLeg.new()
		var points: PackedVector3Array = _ask(from, to)
		leg.world = from_world
		leg.points = points
		leg.cost = _result.path_length
		if points and points[-1].distance_to(to) <= _NEAR:
			reason = Reason.NONE
		elif not _may_take(points, to, towards):
			return []
		return [leg]
	var first: int = _numbers.get(from_world, -1)
	var last: int = first if to_world == from_world else _numbers.get(to_world, -1)
	if first < 0 or last < 0:
		reason = Reason.UNKNOWN_WORLD
		return []
	if first == last and _worlds[first] and (not _doors or not _exits_towards(last)[first]):
		var leg: IsoLeg = _find_leg(first, from, to)
		_simple_world = from_world if _asked.is_plain else null
		if not _may_take(leg.points, to, towards):
			return []
		return [leg]
	if _network.worlds[first] == null and _network.worlds[last] == null and _network.corners.is_empty():
		# No mesh can be reached, so the router's hierarchy chooses the doors.
		var legs: Array[IsoLeg] = _follow_nodes(first, from, last, to)
		reason = Reason.NONE if legs else _why_no_way(first, from, last, to)
		return legs
	_start.to_world = first
	_start.to = from
	_goal.from_world = last
	_goal.from = to
	return _walk_through_doors(barred_doors, towards)


# Sets the reason for a walk that the engine has just given.
func _may_take(points: PackedVector3Array, goal: Vector3, towards: bool) -> bool:
	if not points:
		reason = Reason.NO_MESH
		return false
	reason = Reason.NONE if _is_nearest(_asked_number, points[-1], goal) else Reason.UNREACHABLE
	return towards or reason == Reason.NONE


func _follow_nodes(first: int, from: Vector3, last: int, to: Vector3) -> Array[IsoLeg]:
	var legs: Array[IsoLeg] = []
	for node: int in _route(first, from, last, to):
		var world: String = _network.world_names[_network.world_of(node)]
		if legs.is_empty() or legs[-1].world != world:
			legs.append(IsoLeg.new())
			legs[-1].world = world
		legs[-1].points.append(_network.positions[node])
	return legs


func _why_no_way(first: int, from: Vector3, last: int, to: Vector3) -> int:
	return Reason.UNREACHABLE if _project(first, from).is_finite() and _project(last, to).is_finite() else Reason.NO_MESH


# Start first.
func _route(first: int, from: Vector3, last: int, to: Vector3) -> PackedInt32Array:
	if _router == null:
		_router = _Router.new(_network)
	var nodes: PackedInt32Array = _router.find_route(_network.nearest_node(first, from), _network.nearest_node(last, to))
	nodes.reverse()
	return nodes


func _walk_through_doors(barred: PackedStringArray, towards: bool) -> Array[IsoLeg]:
	var closed: Dictionary[String, bool] = _network.locked_doors
	if barred:
		closed = closed.duplicate()
		for name: String in barred:
			closed[name] = true
	_start.legs.clear()
	_start.costs.clear()
	for door: _Door in _last_doors:
		door.legs.erase(_goal.number)
	_last_doors.clear()
	_cost_of_gap = INF
	reason = Reason.NONE
	var route: Array[_Door] = _choose_doors(closed)
	if route.is_empty():
		route = _choose_doors({})
		reason = Reason.LOCKED if route else _why_no_way(_start.to_world, _start.to, _goal.from_world, _goal.from)
		if not towards:
			return []
		if route.is_empty():
			_cost_of_gap = _COST_OF_GAP
			route = _choose_doors(closed)
	var legs: Array[IsoLeg] = []
	for i: int in route.size() - 1:
		if i > 0 and reason == Reason.LOCKED and _is_closed(route[i], closed):
			break
		legs.append(route[i].legs[route[i + 1].number])
	return legs


static func _is_closed(door: _Door, closed: Dictionary[String, bool]) -> bool:
	return closed.has(door.names[0]) or closed.has(door.names[1])


func _forget_legs() -> void:
	_query_3d.navigation_layers = layers
	_query_2d.navigation_layers = layers
	_simple_world = null
	_exits_by_goal.clear()
	_last_doors.clear()
	_doors.clear()
	var by_sides: Dictionary[Array, _Door] = {}
	for side: int in range(0, _network.door_worlds.size(), 2):
		var door: _Door = _Door.new()
		door.number = _doors.size()
		door.names = _network.door_names.slice(side, side + 2)
		door.from_world = _network.door_worlds[side]
		door.from = _network.door_positions[side]
		door.to_world = _network.door_worlds[side + 1]
		door.to = _network.door_positions[side + 1]
		_doors.append(door)
		by_sides[[door.from_world, door.from, door.to_world, door.to]] = door
		var back: _Door = by_sides.get([door.to_world, door.to, door.from_world, door.from])
		if back:
			door.back = back.number
			back.back = door.number


# By world, the numbers of the doors out of it that may lead to the goal's world. That leaves out dead ends, which most doors are.
func _exits_towards(goal_world: int) -> Array:
	if _exits_by_goal.has(goal_world):
		return _exits_by_goal[goal_world]
	var exits: Array = []
	var entrances: Array[Array] = []
	for _world: _World in _worlds:
		exits.append(PackedInt32Array())
		entrances.append([])
	for door: _Door in _doors:
		if not door.is_off_layers:
			entrances[door.to_world].append(door)
	var found: Array = entrances[goal_world]
	entrances[goal_world] = []
	while found:
		var next: _Door = found.pop_back()
		exits[next.from_world].append(next.number)
		var others: Array = []
		for door: _Door in entrances[next.from_world]:
			var is_useless: bool = door.back == next.number or (door.legs.has(next.number) and door.legs[next.number].cost == INF)
			(others if is_useless else found).append(door)
		entrances[next.from_world] = others
	_exits_by_goal[goal_world] = exits
	return exits


# The start, the doors and the goal of a cheapest route, all of whose legs are known. Empty if there is none.
func _choose_doors(closed: Dictionary[String, bool]) -> Array[_Door]:
	var route: Array[_Door] = []
	var has_learned: bool = true
	while has_learned:
		route = _search(closed)
		has_learned = false
		# Legs between doors first, as later walks can use them.
		for i: int in range(1, route.size() - 2):
			if not route[i].legs.has(route[i + 1].number):
				_learn_leg(route[i], route[i + 1])
				has_learned = true
		if route and not has_learned:
			for i: int in [0, route.size() - 2]:
				if not route[i].legs.has(route[i + 1].number):
					_learn_leg(route[i], route[i + 1])
					has_learned = true
	return route


# Dijkstra's search, in which a leg that is not known is straight. It keeps to packed arrays, as members are slow to reach.
func _search(closed: Dictionary[String, bool]) -> Array[_Door]:
	var exits: Array = _exits_towards(_goal.from_world)
	var totals: PackedFloat64Array = []
	totals.resize(_doors.size())
	totals.fill(INF)
	for door: _Door in _doors if closed else []:
		totals[door.number] = -1.0 if _is_closed(door, closed) else INF
	var befores: PackedInt32Array = []
	befores.resize(_doors.size())
	var least: float = INF
	var last: _Door = null
	# The queue is a sorted list, which is faster than a heap here, as the engine does the work.
	var queue: PackedInt32Array = [-1]
	var keys: PackedFloat64Array = [0.0]
	var done: int = 0
	while done < keys.size() and keys[done] < least:
		var number: int = queue[done]
		var so_far: float = keys[done]
		done += 1
		if number >= 0 and so_far > totals[number]:
			continue
		var door: _Door = _doors[number] if number >= 0 else _start
		var world: int = door.to_world
		if world == _goal.from_world:
			var leg: IsoLeg = door.legs.get(_goal.number)
			var total: float = so_far + (_guess(door, _goal) if not leg else leg.cost + _cost_of_gap * leg.gap if leg.gap else leg.cost)
			if total < least:
				least = total
				last = door
		var nexts: PackedInt32Array = exits[world]
		if not door.costs:
			_guess_costs(door, nexts if number < 0 else PackedInt32Array(range(_doors.size())))
		var costs: PackedFloat64Array = door.costs
		for next: int in nexts:
			var total: float = so_far + costs[next]
			if total < totals[next] and total < least:
				totals[next] = total
				befores[next] = number
				var place: int = keys.bsearch(total, false)
				keys.insert(place, total)
				queue.insert(place, next)
	var route: Array[_Door] = []
	if last:
		route.append_array([_goal, last])
		while route[-1] != _start:
			var before: int = befores[route[-1].number]
			route.append(_doors[before] if before >= 0 else _start)
		route.reverse()
	return route


func _guess(door: _Door, next: _Door) -> float:
	var world: _World = _worlds[door.to_world]
	return _SLACK * world.least_travel_cost * door.to.distance_to(next.from) if world else 0.0


func _guess_costs(door: _Door, nexts: PackedInt32Array) -> void:
	door.costs.resize(_doors.size())
	for next: int in nexts:
		door.costs[next] = door.legs[next].cost if door.legs.has(next) else _guess(door, _doors[next])


func _learn_leg(door: _Door, next: _Door) -> void:
	door.legs[next.number] = _try_leg(door, next)
	if next == _goal:
		_last_doors.append(door)
	else:
		door.costs[next.number] = door.legs[next.number].cost


func _try_leg(door: _Door, next: _Door) -> IsoLeg:
	var is_open: bool = (door == _start or _settle(door)) and (next == _goal or _settle(next))
	var leg: IsoLeg = _find_leg(door.to_world, door.to, next.from) if is_open else IsoLeg.new()
	if leg.points.is_empty():
		return leg
	if door != _start:
		leg.door = door.names[0]
	elif not _is_near(leg.points[0], _start.to):
		_start.to = leg.points[0]
		_guess_costs(_start, _exits_towards(_goal.from_world)[_start.to_world])
	var end: Vector3 = leg.points[-1]
	if next == _goal:
		if not _is_nearest(_goal.from_world, end, _goal.from):
			leg.gap = end.distance_to(_goal.from)
		else:
			_goal.from = end
	elif not _is_nearest(next.from_world, end, next.from):
		leg.cost = INF
	elif door != _start and door.from_world == next.to_world:
		# A way out of a world and back into it is never needed, unless it is a shortcut.
		var outside: IsoLeg = _find_leg(door.from_world, door.from, next.to)
		if outside.cost <= leg.cost and _is_nearest(next.to_world, outside.points[-1], next.to):
			leg.cost = INF
			_exits_by_goal.clear()
	return leg


# Moves a door's ends onto the meshes, and returns whether it can be used. It cannot if it stands on other layers.
func _settle(door: _Door) -> bool:
	if not door.is_on_mesh:
		door.is_on_mesh = true
		var from: Vector3 = _project_door(door.from_world, door.from)
		var to: Vector3 = _project_door(door.to_world, door.to)
		door.is_off_layers = not (from.is_finite() and to.is_finite())
		if door.is_off_layers:
			_exits_by_goal.clear()
		else:
			door.from = from
			door.to = to
	return not door.is_off_layers


func _project_door(world: int, position: Vector3) -> Vector3:
	var spot: Vector3 = _project(world, position)
	if _worlds[world] == null or spot.distance_to(position) <= _worlds[world].link_radius:
		return spot
	var query: RefCounted = _query_2d if _worlds[world].is_2d else _query_3d
	query.navigation_layers = _World.ALL_LAYERS
	var least: float = _project(world, position).distance_to(position)
	query.navigation_layers = layers
	return spot if spot.distance_to(position) <= least + _worlds[world].link_radius else Vector3.INF


# The nearest point to walk on, or an infinite one.
func _project(number: int, position: Vector3) -> Vector3:
	if _worlds[number] == null:
		var node: int = _network.nearest_node(number, position)
		return _network.positions[node] if node >= 0 else Vector3.INF
	var points: PackedVector3Array = _find_leg(number, position, position).points
	return points[-1] if points else Vector3.INF


# Whether no point to walk on is nearer to the goal than this end.
func _is_nearest(number: int, end: Vector3, goal: Vector3) -> bool:
	if _is_near(end, goal):
		return true
	var world: _World = _worlds[number]
	if world and world.common_layers & layers and not world.is_2d:
		# This is quicker than a path's own search for its end, but it knows no layers, and rounds in another way.
		var nearest: Vector3 = NavigationServer3D.map_get_closest_point(world.get_map(), goal)
		if _is_near(end, nearest) or end.distance_to(goal) > nearest.distance_to(goal) + world.link_radius:
			return _is_near(end, nearest)
	return _is_near(end, _project(number, goal))


static func _is_near(a: Vector3, b: Vector3) -> bool:
	return a.distance_to(b) <= _NEAR + _ROUNDING * a.length()


# It ends short of a goal that cannot be reached.
func _find_leg(number: int, from: Vector3, to: Vector3) -> IsoLeg:
	var leg: IsoLeg = IsoLeg.new()
	leg.world = _network.world_names[number]
	var world: _World = _worlds[number]
	if world == null:
		var legs: Array[IsoLeg] = _follow_nodes(number, from, number, to)
		if legs.size() == 1:
			leg.points = legs[0].points
			leg.cost = _router.cost
		return leg
	if world != _asked:
		_asked = world
		_asked_number = number
		_simple_world = null
		_result = _result_2d if world.is_2d else _result_3d
		var query: RefCounted = _query_2d if world.is_2d else _query_3d
		query.map = world.get_map()
		query.metadata_flags = 0 if world.is_plain else NavigationPathQueryParameters3D.PATH_METADATA_INCLUDE_RIDS
		query.simplify_path = world.is_plain # the engine adds a point on each side that a walk crosses
	leg.points = _ask(from, to)
	if leg.points and world.is_plain:
		leg.cost = _result.path_length
	elif leg.points:
		_weigh(leg, world, _result.path_rids)
		if not leg.jumps:
			leg.points = NavigationServer3D.simplify_path(leg.points, _NEAR)
	return leg


func _ask(from: Vector3, to: Vector3) -> PackedVector3Array:
	if _result == _result_3d:
		_query_3d.start_position = from
		_query_3d.target_position = to
		NavigationServer3D.query_path(_query_3d, _result_3d)
		return _result_3d.path
	_query_2d.start_position = Vector2(from.x, from.z)
	_query_2d.target_position = Vector2(to.x, to.z)
	NavigationServer2D.query_path(_query_2d, _result_2d)
	var points: PackedVector3Array = PackedVector3Array()
	for point: Vector2 in _result_2d.path:
		points.append(Vector3(point.x, 0.0, point.y))
	return points


# The engine names a region or link for each point. That of a link is where the link starts.
static func _weigh(leg: IsoLeg, world: _World, owners: Array[RID]) -> void:
	# On the way towards a goal that it cannot reach, the engine may stop in the middle of a link.
	var count: int = owners.size()
	while count > 1 and world.links.has(owners[count - 1]) and world.links.has(owners[count - 2]):
		count -= 1
	leg.points.resize(count)
	leg.cost = 0.0
	var current: RID = owners[0]
	for i: int in range(1, count):
		var from: Vector3 = leg.points[i - 1]
		var to: Vector3 = leg.points[i]
		if from == to:
			continue
		var under: RID = owners[i - 1]
		if world.links.has(under) and world.is_link_between(world.links[under], from, to):
			leg.jumps.append(i)
		elif world.links.has(under) or world.costs[under] != world.costs[owners[i]]:
			under = world.region_at(from.lerp(to, 0.5))
		leg.cost += world.costs[under].x * from.distance_to(to) + (world.costs[under].y if under != current else 0.0)
		current = under
