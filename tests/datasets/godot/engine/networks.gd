# Loads res://networks as Skelerealms does, and writes what it finds as network JSON.
extends Node


func run(path: String, _count: int) -> void:
	var networks: Array[Resource] = []
	var worlds: Array[Dictionary] = []
	var numbers: Dictionary = {}
	for file: String in DirAccess.get_files_at("res://networks"):
		var network: Resource = load("res://networks/" + file)
		var points: Array[Array] = []
		for point: Resource in network.points + network.portals:
			numbers[point] = numbers.size()
			points.append([point.position.x, point.position.y, point.position.z])
		networks.append(network)
		worlds.append({"name": file.get_basename(), "points": points})
	var edges: Array[Array] = []
	for network: Resource in networks:
		for edge: Resource in network.edges:
			if edge in network.edge_map[edge.point_a] and edge in network.edge_map[edge.point_b]:
				edges.append([numbers[edge.point_a], numbers[edge.point_b], edge.cost])
		for link: Resource in network.portal_edges:
			edges.append([numbers[link.portal_from], numbers[link.portal_to], 0])
	var text: String = JSON.stringify({"format": 1, "worlds": worlds, "edges": edges}, "", false, true)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
