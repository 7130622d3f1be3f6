# Stands in for the script of Skelerealms 0.6, with its stored properties alone.
extends Resource

@export var position: Vector3
