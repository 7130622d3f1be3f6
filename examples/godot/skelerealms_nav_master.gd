## Takes the place of Skelerealms' NavMaster: give this script to that node. It needs no .tres networks.
extends NavMaster

const _Walker = preload("res://addons/isobench/iso_walker.gd")
const _Waypoint = preload("res://addons/isobench/iso_waypoint.gd")

@export_file("*.res", "*.tres") var network_path: String = "res://network.res"

var walker: _Walker


## The far side of a door: whoever is to go there next should be put there.
class IsoDoorPoint:
	extends NavPoint

	var door: String


func load_all_networks() -> void:
	walker = _Walker.new(load(network_path))


## Start first, as NPCComponent pops the points from the front. Empty if there is no way.
func calculate_path(start: NavPoint, end: NavPoint) -> Array[NavPoint]:
	if walker == null:
		load_all_networks()
	var walk: Array[_Waypoint] = walker.find_walk(start.world, start.position, end.world, end.position)
	var path: Array[NavPoint] = []
	while walk:
		var next: _Waypoint = walk.pop_back()
		if next.door or (path and path[-1].world != next.world):
			var point: IsoDoorPoint = IsoDoorPoint.new(next.world, next.position)
			point.door = next.door
			path.append(point)
		else:
			path.append(NavPoint.new(next.world, next.position))
	return path
