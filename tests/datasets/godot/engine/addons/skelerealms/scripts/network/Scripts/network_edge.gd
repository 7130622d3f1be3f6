# Stands in for the script of Skelerealms 0.6, with its stored properties alone.
extends Resource

const NetworkPoint: GDScript = preload("network_point.gd")

@export var point_a: NetworkPoint
@export var point_b: NetworkPoint
@export var cost: float = 1
@export var bidirectional: bool = true
