extends "res://tests/game/game_case.gd"
## What the tests of sound share. A sound is known by its rate, which `supply()` makes unique.

const FIRST_RATE := 1000
## At these rates, so many frames last longer than any test.
const FRAME_COUNT := 200_000

var _names := []


## Puts a file for each of `names` beside the map.
func supply(names: Array) -> void:
	for title: String in names:
		write_file("sound/%s.wav" % title, wav(FIRST_RATE + _names.size(), FRAME_COUNT))
		_names.append(title)


func play_as(rules: int, entities: Array, world_keys := {}) -> void:
	if is_instance_valid(map_3d):
		map_3d.free()
	map_3d = new_map_3d()
	map_3d.settings.game_rules = rules
	build_text(world("", world_keys) + "".join(entities), map_3d)


func players(under: Node = map_3d) -> Array:
	var found := under.find_children("*", "AudioStreamPlayer3D", true, false)
	return found.filter(func(player): return not player.is_queued_for_deletion())


## The sorted names of the sounds that are playing. That of a loop ends with `*`.
func heard(under: Node = map_3d) -> Array:
	var names := []
	for player: AudioStreamPlayer3D in players(under):
		if player.has_stream_playback() and player.can_process():
			var mark := "*" if player.stream.loop_mode else ""
			names.append(_names[player.stream.mix_rate - FIRST_RATE] + mark)
	names.sort()
	return names


## Like `heard()`, and then ends the sounds that play once.
func take_heard(under: Node = map_3d) -> Array:
	var names := heard(under)
	for player: AudioStreamPlayer3D in players(under):
		if not player.autoplay:
			player.stop()
	return names
