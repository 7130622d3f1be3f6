extends Node3D
func open() -> void:
	rotate_y(PI / 2)
