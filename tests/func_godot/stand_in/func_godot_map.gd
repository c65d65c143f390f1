@tool
extends Node3D

signal build_complete

@export var local_map_file := ""
@export var global_map_file := ""
@export var map_settings: Resource
@export var build_flags := 0
