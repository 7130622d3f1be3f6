## Fills a bitmap with the id of the cell whose site is nearest to each pixel. Of equally near ones, the lowest id wins.
##
## Along one column, each site's squared distance is a parabola, and the pixels follow from their lower envelope
## (Felzenszwalb and Huttenlocher, 2012). A cell is convex, so a site that misses one column misses all that are farther
## from it. Two sweeps over bands of columns thus leave each band the few sites that matter to it. Time follows the runs
## of equal ids, not the pixels. Pixels that rounding could decide are searched for one by one, which is slow; so are
## all of them if two sites' coordinates differ by a mere rounding error.
class_name IsoScanline
extends RefCounted

const _FAR: float = 1e100

# The scaled sites, by y and then by id. Everywhere else, a site is its place in these. Site 0 is a guard, which is the
# nearest far above the map.
var _ids: PackedInt32Array
var _xs: PackedFloat64Array
var _ys: PackedFloat64Array
var _bases: PackedFloat64Array # half of the squared distance from the origin
var _inks: PackedColorArray # the id, as the four bytes of a pixel

# Positions along a column that are closer than this may be in either order. Borders are moved up by as much.
var _slack: float
# By column: the y of each two sites that are level with each other, and about equally far from the column.
var _ties: Dictionary = {}

# The last envelope, by site: where its run starts, and the site of the run above.
var _starts: PackedFloat64Array
var _above: PackedInt32Array
var _lowest: int
var _near_misses: PackedInt32Array

var _size: Vector2i
var _image: Image # a row for each column, as Image fills a run in one call
var _doubts: Array[Vector2i] = []


## The size of the bitmap, as the map importer rounds it.
static func bitmap_size(width: float, height: float, scale: float) -> Vector2i:
	return Vector2i(roundi(width * scale), roundi(height * scale))


## Takes the cells of a Fantasy Map Generator export, of which only "p" is read, and the size of its canvas.
## Pixel (x, y) is at x * bitmap_size().y + y. Without cells or pixels, or past 2^28 pixels, the bitmap is empty.
static func fill(cells: Array, width: float, height: float, scale: float) -> PackedInt32Array:
	var size: Vector2i = bitmap_size(width, height, scale)
	if cells.is_empty() or size.x <= 0 or size.y <= 0 or size.x * size.y > 1 << 28:
		return PackedInt32Array()
	return new()._fill(cells, size, scale)


func _fill(cells: Array, size: Vector2i, scale: float) -> PackedInt32Array:
	_size = size
	var repeats: PackedInt32Array = _take_sites(cells, scale)
	var bitmap: PackedInt32Array = []
	if not _slack < 0.1:
		for x: int in size.x:
			for y: int in size.y:
				bitmap.append(_search(x, y))
		return bitmap
	_image = Image.create(size.y, size.x, false, Image.FORMAT_RGBA8)
	_sweep(repeats)
	bitmap = _image.get_data().to_int32_array()
	for pixel: Vector2i in _doubts:
		bitmap[pixel.x * size.y + pixel.y] = _search(pixel.x, pixel.y)
	return bitmap


# Returns the sites that lie on an earlier one.
func _take_sites(cells: Array, scale: float) -> PackedInt32Array:
	var points: Array[Array] = []
	_ys = [-_FAR]
	for cell: Dictionary in cells:
		var point: Array = cell["p"]
		points.append(point)
		_ys.append(point[1] * scale)
	_ys.sort()
	var count: int = _ys.size()
	var taken: PackedInt32Array = []
	for array: Variant in [taken, _ids, _xs, _bases, _inks, _starts, _above]:
		array.resize(count)
	var id: int = 0
	for point: Array in points:
		var first: int = _ys.bsearch(point[1] * scale)
		var site: int = first + taken[first]
		taken[first] += 1
		_ids[site] = id
		_xs[site] = point[0] * scale
		_inks[site] = Color((id & 255) + 0.25, (id >> 8 & 255) + 0.25, (id >> 16 & 255) + 0.25, 0) / 255.0
		id += 1
	var sorted_xs: PackedFloat64Array = _xs.duplicate()
	sorted_xs.sort()
	var reach: float = 2.0 * _size.x + maxf(-sorted_xs[0], sorted_xs[-1]) + _size.y + maxf(-_ys[1], _ys[-1]) + 2.0
	var error: float = reach * reach * 1e-14 # well above that of any squared distance
	var least_step: float = 1.0
	var repeats: PackedInt32Array = []
	for site: int in range(1, count):
		if taken[site]:
			least_step = minf(least_step, _ys[site] - _ys[site - 1])
			if taken[site] > 1:
				least_step = minf(least_step, _take_level_sites(site, site + taken[site], error, repeats))
	_slack = error / least_step
	for site: int in range(1, count):
		_bases[site] = (_xs[site] * _xs[site] + _ys[site] * _ys[site]) * 0.5 - _slack * _ys[site]
	_bases[0] = reach * _FAR
	_starts[0] = -INF
	return repeats


# For sites of one y. Returns the least distance between two that differ.
func _take_level_sites(first: int, end: int, error: float, repeats: PackedInt32Array) -> float:
	var seen: Dictionary = {}
	for site: int in range(first, end):
		if seen.has(_xs[site]):
			repeats.append(site)
		seen[_xs[site]] = true
	var xs: PackedFloat64Array = seen.keys()
	xs.sort()
	var least: float = INF
	for i: int in range(1, xs.size()):
		var middle: float = (xs[i - 1] + xs[i]) * 0.5
		least = minf(least, xs[i] - xs[i - 1])
		if absf(middle - roundf(middle)) * (xs[i] - xs[i - 1]) <= error:
			_ties[roundi(middle)] = _ties.get(roundi(middle), []) + [_ys[first]]
	return least


func _sweep(repeats: PackedInt32Array) -> void:
	var width: int = maxi(roundi(0.4 * sqrt(float(_size.x) * _size.y / _ids.size())), 2)
	var bands: int = ceili(float(_size.x) / width)
	# Line n is the column n * width. Group n has the sites between lines n - 1 and n.
	var groups: Array[PackedInt32Array] = []
	groups.resize(bands + 2)
	for site: int in range(1, _xs.size()):
		if not repeats or repeats[mini(repeats.bsearch(site), repeats.size() - 1)] != site:
			groups[int(clampf(floorf(_xs[site]) / width + 1.0, 0.0, bands + 1.0))].append(site)

	# By line: the sites to its right that may reach it.
	var from_right: Array[PackedInt32Array] = []
	from_right.resize(bands + 2)
	for line: int in range(bands, -1, -1):
		_find_envelope(_sorted(from_right[line + 1] + groups[line + 1]), line * width)
		from_right[line] = _near_misses.duplicate()
		var found: PackedInt32Array = from_right[line]
		var site: int = _lowest
		while site:
			found.append(site)
			site = _above[site]

	var from_left: PackedInt32Array = []
	for line: int in bands + 1:
		var x: int = line * width
		var before: PackedInt32Array = from_left + groups[line]
		_find_envelope(_sorted(before + from_right[line]), x)
		if x < _size.x:
			_paint(x)
		from_left = PackedInt32Array()
		var reaching: PackedInt32Array = _near_misses.duplicate()
		var lowest: int = _lowest
		while lowest:
			reaching.append(lowest)
			lowest = _above[lowest]
		for site: int in reaching:
			if _xs[site] < x:
				from_left.append(site)
			else:
				before.append(site)
		before.sort()
		for inner: int in range(maxi(x - width + 1, 0), mini(x, _size.x)):
			_find_envelope(before, inner)
			_paint(inner)


static func _sorted(sites: PackedInt32Array) -> PackedInt32Array:
	sites.sort()
	return sites


# Between level sites the border is infinite or not a number, which drops the farther one here or at the next site.
func _find_envelope(candidates: PackedInt32Array, x: float) -> void:
	_near_misses.clear()
	var clear_miss: float = 4.0 * _slack
	var last: int = 0
	var last_height: float = _bases[0]
	for site: int in candidates:
		var height: float = _bases[site] - x * _xs[site]
		var start: float = (height - last_height) / (_ys[site] - _ys[last])
		while not start > _starts[last]:
			if _starts[last] - start < clear_miss:
				_near_misses.append(last)
			last = _above[last]
			start = (height - _bases[last] + x * _xs[last]) / (_ys[site] - _ys[last])
		_starts[site] = start
		_above[site] = last
		last = site
		last_height = height
	_lowest = last


func _paint(x: int) -> void:
	var doubtful: float = 2.0 * _slack
	var end: int = _size.y
	var site: int = _lowest
	while _starts[site] > end - 1:
		site = _above[site]
	var lowest: int = site
	while end > 0:
		var row: int = ceili(_starts[site])
		if row - _starts[site] < doubtful and row >= 0:
			_doubts.append(Vector2i(x, row))
		_image.fill_rect(Rect2i(row, x, end - row, 1), _inks[site])
		end = row
		site = _above[site]
	if _ties.has(x):
		_doubt_ties(x, lowest)


func _doubt_ties(x: int, site: int) -> void:
	var end: int = _size.y
	while end > 0:
		var row: int = maxi(ceili(_starts[site]), 0)
		if _ys[site] in _ties[x]:
			for y: int in range(row, end):
				_doubts.append(Vector2i(x, y))
		end = row
		site = _above[site]


func _search(x: float, y: float) -> int:
	var least: float = INF
	var best: int = _ids.size()
	var middle: int = _ys.bsearch(y)
	for step: int in [1, -1]:
		for site: int in range(middle if step > 0 else middle - 1, _ys.size() if step > 0 else 0, step):
			var along: float = y - _ys[site]
			if along * along > least:
				break
			var across: float = x - _xs[site]
			var distance: float = across * across + along * along
			if distance < least or (distance == least and _ids[site] < best):
				least = distance
				best = _ids[site]
	return best
