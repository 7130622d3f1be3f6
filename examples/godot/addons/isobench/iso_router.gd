## Finds cheapest routes in an IsoNetwork, across worlds. Each thread needs a router of its own.
##
## Both ends climb a contraction hierarchy (Geisberger and others, 2008), which isobench has prepared, up to a core of
## nodes between which all routes are in a table.
class_name IsoRouter
extends RefCounted

const Packed = preload("iso_network.gd")

## Of the last route that was found.
var cost: float = 0.0

var _network: Packed
var _core_size: int
var _forward: Climb
var _backward: Climb


## The search from one end.
class Climb:
	var costs: PackedFloat64Array # by node; infinite unless reached
	var ways: PackedInt32Array # by node: the way by which it was reached
	var reached: PackedInt32Array
	var entries: PackedInt32Array # the reached nodes of the core
	var first_list: int

	func _init(node_count: int, list: int) -> void:
		costs.resize(node_count)
		costs.fill(INF)
		ways.resize(node_count)
		first_list = list

	func run(network: Packed, start: int) -> void:
		var starts: PackedInt32Array = network.way_starts
		var ends: PackedInt32Array = network.way_ends
		var prices: PackedFloat64Array = network.way_costs
		var places: PackedInt32Array = network.core_places
		for node: int in reached:
			costs[node] = INF
		reached = [start]
		entries.clear()
		costs[start] = 0.0
		if places[start] >= 0:
			entries.append(start)
			return
		# A sorted list is faster than a heap here, as the engine does the work. The keys are negated costs.
		var keys: PackedFloat64Array = [0.0]
		var queue: PackedInt32Array = [start]
		while queue:
			var node: int = queue[-1]
			var so_far: float = -keys[-1]
			queue.resize(queue.size() - 1)
			keys.resize(queue.size())
			if so_far > costs[node]:
				continue
			for way: int in range(starts[first_list + node], starts[first_list + node + 1]):
				if so_far + prices[way] < costs[ends[way]]:
					var next: int = ends[way]
					var total: float = so_far + prices[way]
					if costs[next] == INF:
						reached.append(next)
						if places[next] >= 0:
							entries.append(next)
					costs[next] = total
					ways[next] = way
					if places[next] < 0:
						var place: int = keys.bsearch(-total)
						keys.insert(place, -total)
						queue.insert(place, next)


func _init(network: Packed) -> void:
	if network.format != Packed.FORMAT:
		push_error("The network is of format %d, but this add-on reads format %d" % [network.format, Packed.FORMAT])
		network = Packed.new()
	_network = network
	var count: int = network.positions.size()
	_core_size = roundi(sqrt(network.core_costs.size()))
	_forward = Climb.new(count, 0)
	_backward = Climb.new(count, network.way_starts.size() - 1 - count)


## The nodes of a cheapest route, goal first: pop them from the back. Empty if there is none, or an end is no node.
func find_route(start: int, goal: int) -> PackedInt32Array:
	cost = 0.0
	if mini(start, goal) < 0 or maxi(start, goal) >= _network.positions.size():
		return PackedInt32Array()
	_forward.run(_network, start)
	_backward.run(_network, goal)
	var ahead: PackedFloat64Array = _forward.costs
	var behind: PackedFloat64Array = _backward.costs
	var table: PackedFloat64Array = _network.core_costs
	var places: PackedInt32Array = _network.core_places
	var least: float = INF
	var entry: int = -1
	var exit: int = -1
	for node: int in _forward.reached:
		if ahead[node] + behind[node] < least:
			least = ahead[node] + behind[node]
			entry = node
			exit = node
	for from: int in _forward.entries:
		var row: int = places[from] * _core_size
		var so_far: float = ahead[from]
		for to: int in _backward.entries:
			if so_far + table[row + places[to]] + behind[to] < least:
				least = so_far + table[row + places[to]] + behind[to]
				entry = from
				exit = to
	if entry < 0:
		return PackedInt32Array()
	cost = least
	return _unpack(goal, _list_steps(start, entry, exit, goal))


func _owner_of(way: int) -> int:
	return (_network.way_starts.bsearch(way, false) - 1) % _network.positions.size()


# From the goal to the start.
func _list_steps(start: int, entry: int, exit: int, goal: int) -> PackedInt32Array:
	var steps: PackedInt32Array = []
	var node: int = exit
	while node != goal:
		steps.append(2 * _backward.ways[node])
		node = _owner_of(_backward.ways[node])
	steps.reverse()
	node = exit
	while node != entry:
		var way: int = _network.core_ways[_network.core_places[entry] * _core_size + _network.core_places[node]]
		steps.append(2 * way + 1)
		node = _owner_of(way)
	while node != start:
		steps.append(2 * _forward.ways[node] + 1)
		node = _owner_of(_forward.ways[node])
	return steps


func _unpack(goal: int, steps: PackedInt32Array) -> PackedInt32Array:
	var halves: PackedInt32Array = _network.way_halves
	var nodes: PackedInt32Array = [goal]
	var waiting: Array[int] = []
	for step: int in steps:
		while true:
			while halves[step] >= 0:
				waiting.append(halves[step ^ 1])
				step = halves[step] + 1
			nodes.append(~halves[step])
			if not waiting:
				break
			step = waiting.pop_back()
	return nodes
