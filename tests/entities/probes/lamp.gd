class_name ProbeLamp
extends HammeritePointEntityNode3D
## A "lamp" for [b]tests[/b].

signal lit(activator: Node)

enum Style { STEADY, SLOW_PULSE = 4 }

## How "bright" it is.
@export var energy := 1.5
@export var count := 3
@export var enabled := true
@export var title := "Lamp"
@export var tag := &"tag"
@export var area := Vector2(1, 2)
@export var offset := Vector3(1, 2, 3)
@export var cell := Vector3i.ZERO
@export var quad := Vector4.ZERO
@export var tint := Color.WHITE
@export var style := Style.STEADY
@export_enum("Wood", "Cast Iron") var stuff := "Wood"
@export_flags("Starts Off", "Silent", "Hot") var spawnflags := 2
@export_range(0, 10) var volume := 5
@export_range(0.0, 1.0, 0.1, "or_greater") var gain := 0.5
@export_file var file := ""
@export var curve: Curve
@export var scene: PackedScene
@export var anything: Resource
@export var target := ""
@export var friend := ""
@export var reach := 2.0
@export var goal := Vector3.ZERO
@export var heading := Vector3.FORWARD
@export var height := 1.0
@export var horizon := INF
@export var list: Array[int] = []

var private := 1


static func _define_type(type: HammeriteEntityType) -> void:
	type.aabb = AABB(Vector3(-0.25, 0, -0.5), Vector3(0.5, 2, 1))
	type.color = Color8(255, 200, 0)
	type.model = "res://models/lamp.glb"
	type.turns = true
	type.mark_length(&"reach")
	type.mark_position(&"goal")
	type.mark_direction(&"heading")
	type.mark_target(&"friend")
	type.map_key(&"position", &"height")


func ignite() -> void:
	lit.emit(self)
