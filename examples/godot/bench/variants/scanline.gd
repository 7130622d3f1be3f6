## The add-on's fill, and the template for a variant of `raster`.
extends RefCounted

const Scanline: GDScript = preload("res://addons/isobench/iso_scanline.gd")


## Cells and vertices are as in the export. The bitmap is column by column, at the importer's rounded size.
func fill(cells: Array, _vertices: Array, width: float, height: float, scale: float) -> PackedInt32Array:
	return Scanline.fill(cells, width, height, scale)
