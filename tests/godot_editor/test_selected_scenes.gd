@tool
extends "res://tests/godot_editor/export_case.gd"
## A game that is exported with "Export selected scenes".

const MAIN_SCENE := """[gd_scene format=3]
[ext_resource type="HammeriteMap" path="res://a.map" id="1"]
[ext_resource type="Script" path="res://main.gd" id="2"]
[sub_resource type="HammeriteMapSettings" id="3"]
game_rules = 1
texture_dirs = PackedStringArray("res://art")
[node name="Game" type="Node3D"]
script = ExtResource("2")
[node name="Level" type="HammeriteMap3D" parent="."]
map = ExtResource("1")
settings = SubResource("3")
"""
const MAIN := """extends Node3D
# preload("res://art/unused.png")
func _ready():
	print("warnings ", $Level.warnings)
	print("model ", $Level.find_entity_nodes("crate")[0].instance.name)
	print("coin ", $Level.find_entity_nodes("coin")[0].describe())
	print("shader ", load("res://art/lava.tres").shader.get_shader_uniform_list().size())
	print("loop ", $Level.find_sound("doors/hydro1", true).loop_begin)
	print("stop ", $Level.find_sound("door_stop").mix_rate)
	for path in ["sounds/lift_move.wav", "art/unused.png", "boss.gd", "other.map"]:
		print(path, " ", ResourceLoader.exists("res://" + path))
	HammeriteDataFile.allow_class(&"Notes")
	print("data ", $Level.load_map("res://data.hmap"), " ", $Level.warnings)
	var custom = $Level.map.custom_data
	print("custom ", custom.notes.text, " ", custom.curve.get_class())
"""
const COIN := """class_name GoldCoin
extends "pickup.gd"
const ICON := preload("art/icon.png")
func describe():
	return [ICON.get_width(), Prices.GOLD, load("res://art/spark.png").get_width()]
"""
const DATA_MAP := """{"format": "hammerite", "version": 1, "root": {
"$class": "HammeriteMap", "$version": 1, "units_per_meter": 32,
"custom_data": {
	"curve": {"$res": "res://curve.tres"},
	"notes": {"$class": "Notes", "$version": 1, "text": "hello"}
},
"entities": %s}}"""
const MATERIAL := """[gd_resource type="ShaderMaterial" format=3]
[ext_resource type="Shader" path="res://lava.gdshader" id="1"]
[resource]
shader = ExtResource("1")
"""
const PLAYED := """warnings []
model Crate
coin [3, 7, 5]
shader 1
loop 40
stop 8000
sounds/lift_move.wav false
art/unused.png false
boss.gd false
other.map false
data 0 []
custom hello Curve
"""


func test_it_has_what_its_maps_need_and_the_licences() -> void:
	var entities := (
		entity_text("prop_model", {"targetname": "crate", "model": "crate.tscn"})
		+ entity_text("gold_coin", {"targetname": "coin"})
		+ entity_text("func_door", {"sounds": 2}, cube(Vector3.UP * 4))
	)
	var saved := HammeriteDataFile.to_text(read_text(world(cube(Vector3.ZERO, "floor"))))
	var contents := {
		"main.tscn": MAIN_SCENE,
		"main.gd": MAIN,
		"a.map": world(cube() + cube(Vector3.UP * 2, "lava")) + entities,
		"data.hmap": DATA_MAP % JSON.stringify(JSON.parse_string(saved).root.entities),
		"other.map": world(cube(Vector3.ZERO, "unused")),
		"art/wall.png": png(Vector2i(8, 8)),
		"art/floor.png": png(Vector2i(8, 8)),
		"art/icon.png": png(Vector2i(3, 3)),
		"art/spark.png": png(Vector2i(5, 5)),
		"art/unused.png": png(Vector2i(8, 8)),
		"sounds/doors/hydro1.wav": wav(8000, 100, 40),
		"sounds/door_stop.wav": wav(8000, 100),
		"sounds/lift_move.wav": wav(8000, 100),
		"art/lava.tres": MATERIAL,
		"lava.gdshader": 'shader_type spatial;\n#include "heat.gdshaderinc"\n',
		"heat.gdshaderinc": "uniform float heat;\n",
		"crate.tscn": '[gd_scene format=3]\n[node name="Crate" type="Node3D"]\n',
		"curve.tres": '[gd_resource type="Curve" format=3]\n[resource]\n',
		"gold_coin.gd": COIN,
		"pickup.gd": "extends HammeritePointEntityNode3D\n",
		"prices.gd": "class_name Prices\nconst GOLD := 7\n",
		"notes.gd": 'class_name Notes\nextends Resource\n@export var text := ""\n',
		"boss.gd": "class_name Boss\nextends HammeritePointEntityNode3D\n",
	}
	if not make_project(contents):
		return
	var log := export_game("scenes")
	check(not log.contains("WARNING"), log)
	check_has(play_game(), PLAYED)
	var licences := {"LICENSE": "MIT", "THIRD-PARTY-NOTICES.txt": "Mozilla Public License"}
	for file_name in licences:
		var text := FileAccess.get_file_as_string(beside_game("hammerite-licenses/" + file_name))
		check(text.contains(licences[file_name]), file_name)
