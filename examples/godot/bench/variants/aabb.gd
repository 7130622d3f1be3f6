## The map importer's method, with the contract `aabb-godot`: each pixel of a cell's bounding box goes to the nearest of
## that cell and its neighbours.
extends RefCounted


func fill(cells: Array, vertices: Array, width: float, height: float, scale: float) -> PackedInt32Array:
	var size: Vector2i = Vector2i(roundi(width * scale), roundi(height * scale))
	var bitmap: PackedInt32Array = []
	bitmap.resize(size.x * size.y)
	var sites: PackedVector2Array = []
	for cell: Dictionary in cells:
		sites.append(Vector2(cell["p"][0] * scale, cell["p"][1] * scale))
	var corners: PackedVector2Array = []
	for vertex: Dictionary in vertices:
		corners.append(Vector2(roundf(vertex["p"][0] * scale), roundf(vertex["p"][1] * scale)))
	for id: int in cells.size():
		var low: Vector2 = size
		var high: Vector2 = Vector2.ZERO
		for vertex: int in cells[id]["v"]:
			low = low.min(corners[vertex])
			high = high.max(corners[vertex])
		var first: Vector2i = low.max(Vector2.ZERO)
		var end: Vector2i = high.min(size)
		var site: Vector2 = sites[id]
		var neighbours: PackedInt32Array = cells[id]["c"]
		for x: int in range(first.x, end.x):
			var column: int = x * size.y
			for y: int in range(first.y, end.y):
				var pixel: Vector2 = Vector2(x, y)
				var best: int = id
				var least: float = pixel.distance_squared_to(site)
				for neighbour: int in neighbours:
					var distance: float = pixel.distance_squared_to(sites[neighbour])
					if distance < least:
						least = distance
						best = neighbour
				bitmap[column + y] = best
	return bitmap
