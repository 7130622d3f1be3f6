# What Skelerealms' classes show to the add-on.
extends Node3D

@export var instance: Resource
@export var destination_instance: Resource
