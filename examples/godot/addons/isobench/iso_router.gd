@tool
## Finds cheapest routes between the nodes of an IsoNetwork that isobench has packed. Each thread needs its own router.
##
## Most routes cross a core of important nodes, between which all costs are in a table. isobench has listed the few
## entries into it that each node needs (Arz, Luxen and Sanders, 2013). Ends that are near each other also search the
## contraction hierarchy below the core.
class_name IsoRouter
extends RefCounted

const _Packed = preload("iso_network.gd")

## Of the last route; INF if there was none.
var cost: float = INF

var _network: _Packed
var _core_size: int
var _forward: _Climb
var _backward: _Climb
var _places: PackedInt32Array # by node: where a route had it last


## The work at one end of a route.
class _Climb:
	var costs: PackedFloat64Array # by node: infinite unless reached, but negative in the core
	var reached: PackedInt32Array # the start first; some nodes are listed again
	var entry_nodes: PackedInt32Array
	var entry_costs: PackedFloat64Array
	var _last_ways: PackedInt32Array # by reached node
	# The network's arrays, which are quicker to reach here. Those by node start at this end's half.
	var zones: PackedInt64Array
	var _way_starts: PackedInt32Array
	var _entry_starts: PackedInt32Array
	var _ends: PackedInt32Array
	var _prices: PackedFloat64Array
	var _entries: PackedInt32Array

	func _init(network: _Packed, first: int) -> void:
		var count: int = network.positions.size()
		zones = network.zones.slice(first, first + count)
		_way_starts = network.way_starts.slice(first, first + count + 1)
		_entry_starts = network.entry_starts.slice(first, first + count + 1)
		_ends = network.way_ends
		_prices = network.way_costs
		_entries = network.entries
		_last_ways.resize(count)
		for place: int in network.core_places:
			costs.append(INF if place < 0 else -1.0)

	func list_entries(start: int) -> void:
		entry_nodes.clear()
		entry_costs.clear()
		for first_code: int in _entries.slice(_entry_starts[start], _entry_starts[start + 1]):
			var node: int = start
			var code: int = first_code
			var cost: float = 0.0
			while costs[node] >= 0.0:
				var way: int = _way_starts[node] + (code & 0xFFFF)
				cost += _prices[way]
				node = _ends[way]
				code = _entries[_entry_starts[node] + (code >> 16)]
			entry_nodes.append(node)
			entry_costs.append(cost)

	func ways_to_entry(node: int, entry: int) -> PackedInt32Array:
		var ways: PackedInt32Array = []
		while costs[node] >= 0.0:
			var code: int = _entries[_entry_starts[node] + entry]
			ways.append(_way_starts[node] + (code & 0xFFFF))
			node = _ends[ways[-1]]
			entry = code >> 16
		return ways

	## Goes only where it may meet the other end, and no farther than the limit.
	func search(start: int, shared_zones: int, limit: float) -> void:
		for node: int in reached:
			costs[node] = INF
		costs[start] = 0.0
		# The queue is a sorted list, which is faster than a heap here, as the engine does the work.
		reached = [start]
		var keys: PackedFloat64Array = [0.0]
		var done: int = 0
		while done < keys.size():
			var node: int = reached[done]
			var so_far: float = keys[done]
			done += 1
			if so_far > costs[node]:
				continue
			for way: int in range(_way_starts[node], _way_starts[node + 1]):
				if zones[_ends[way]] & shared_zones:
					var next: int = _ends[way]
					var total: float = so_far + _prices[way]
					if total < costs[next] and total < limit:
						costs[next] = total
						_last_ways[next] = way
						var place: int = keys.bsearch(total, false)
						keys.insert(place, total)
						reached.insert(place, next)

	func ways_to_reached(node: int) -> PackedInt32Array:
		var ways: PackedInt32Array = []
		while node != reached[0]:
			ways.append(_last_ways[node])
			node = _way_starts.bsearch(_last_ways[node], false) - 1
		ways.reverse()
		return ways


func _init(network: _Packed) -> void:
	if not network.check_format():
		network = _Packed.new()
	_network = network
	_places.resize(network.positions.size())
	_core_size = roundi(sqrt(network.core_costs.size()))
	_forward = _Climb.new(network, 0)
	_backward = _Climb.new(network, network.way_starts.size() - 1 - network.positions.size())


## The nodes of a cheapest route, goal first: pop them from the back. Empty if there is none, or an end is no node.
func find_route(start: int, goal: int) -> PackedInt32Array:
	cost = INF
	if mini(start, goal) < 0 or maxi(start, goal) >= _network.positions.size():
		return PackedInt32Array()
	var entries: Vector2i = _cross_core(start, goal)
	var meeting: int = _meet_below_core(start, goal)
	if meeting >= 0:
		return _unpack(goal, _backward.ways_to_reached(meeting), _forward.ways_to_reached(meeting))
	if cost == INF:
		return PackedInt32Array()
	var entry: int = _forward.entry_nodes[entries.x]
	var node: int = _backward.entry_nodes[entries.y]
	var core_ways: PackedInt32Array = []
	while node != entry:
		core_ways.append(_network.core_ways[_network.core_places[entry] * _core_size + _network.core_places[node]])
		node = _network.way_starts.bsearch(core_ways[-1], false) - 1
	core_ways.reverse()
	return _unpack(goal, _backward.ways_to_entry(goal, entries.y), _forward.ways_to_entry(start, entries.x) + core_ways)


# Lowers the cost, and returns which entries of the start and of the goal give it.
func _cross_core(start: int, goal: int) -> Vector2i:
	_forward.list_entries(start)
	_backward.list_entries(goal)
	var table: PackedFloat64Array = _network.core_costs
	var behind: PackedFloat64Array = _backward.entry_costs
	var columns: PackedInt32Array = []
	for node: int in _backward.entry_nodes:
		columns.append(_network.core_places[node])
	var best: Vector2i = Vector2i.ZERO
	for i: int in _forward.entry_nodes.size():
		var row: int = _network.core_places[_forward.entry_nodes[i]] * _core_size
		var so_far: float = _forward.entry_costs[i]
		for j: int in columns.size():
			if so_far + table[row + columns[j]] + behind[j] < cost:
				cost = so_far + table[row + columns[j]] + behind[j]
				best = Vector2i(i, j)
	return best


# Lowers the cost, and returns the node at which the two searches give it; or else -1.
func _meet_below_core(start: int, goal: int) -> int:
	var meeting: int = -1
	var shared_zones: int = _forward.zones[start] & _backward.zones[goal]
	if shared_zones:
		_forward.search(start, shared_zones, cost)
		_backward.search(goal, shared_zones, cost)
		var ahead: PackedFloat64Array = _forward.costs
		var behind: PackedFloat64Array = _backward.costs
		for node: int in _forward.reached:
			if ahead[node] + behind[node] <= cost and behind[node] < INF:
				cost = ahead[node] + behind[node]
				meeting = node
	return meeting if cost < INF else -1


# The two runs of ways lead from the goal and from the start to one node.
func _unpack(goal: int, from_goal: PackedInt32Array, from_start: PackedInt32Array) -> PackedInt32Array:
	var halves: PackedInt32Array = _network.way_halves
	var steps: Array[int] = []
	for way: int in from_start:
		steps.append(2 * way + 1)
	from_goal.reverse()
	for way: int in from_goal:
		steps.append(2 * way)
	var nodes: PackedInt32Array = [goal]
	var count: int = 1
	_places[goal] = 0
	while steps:
		var step: int = steps.pop_back()
		while halves[step] >= 0:
			steps.append(halves[step ^ 1])
			step = halves[step] + 1
		var node: int = ~halves[step]
		# Going through a door and back costs nothing, so such a loop may have tied with the plain route.
		if _places[node] < count and nodes[_places[node]] == node:
			count = _places[node] + 1
			nodes.resize(count)
		else:
			_places[node] = count
			count += 1
			nodes.append(node)
	return nodes
