# Stands in for the script of Skelerealms 0.6, with its stored properties alone.
extends Resource

const NetworkPortal: GDScript = preload("network_portal.gd")

@export var portal_from: NetworkPortal
@export var portal_to: NetworkPortal
