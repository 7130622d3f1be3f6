extends Resource

@export var world: StringName
@export var position: Vector3
