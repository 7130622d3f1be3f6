## The add-on's router, and the template for a variant of `route` or `snap`.
extends RefCounted

const Packed = preload("res://addons/isobench/iso_network.gd")
const Router = preload("res://addons/isobench/iso_router.gd")

var _network: Packed
var _router: Router


func prepare(network: Packed) -> void:
	_network = network
	_router = Router.new(network)


## The nearest node, or -1.
func snap(world: int, position: Vector3) -> int:
	return _network.nearest_node(world, position)


## The nodes, goal first.
func route(from_world: int, from: Vector3, to_world: int, to: Vector3) -> PackedInt32Array:
	return _router.find_route(_network.nearest_node(from_world, from), _network.nearest_node(to_world, to))
