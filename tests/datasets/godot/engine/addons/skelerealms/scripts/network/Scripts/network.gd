# Stands in for the script of Skelerealms 0.6, with its stored properties alone.
extends Resource

const NetworkPoint: GDScript = preload("network_point.gd")
const NetworkPortal: GDScript = preload("network_portal.gd")
const NetworkEdge: GDScript = preload("network_edge.gd")
const PortalEdge: GDScript = preload("portal_edge.gd")

@export var points: Array[NetworkPoint] = []
@export var edges: Array[NetworkEdge] = []
@export var edge_map: Dictionary = {}
@export var portals: Array[NetworkPortal] = []
@export var portal_edges: Array[PortalEdge] = []
