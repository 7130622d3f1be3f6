class_name NavMaster
extends Node
