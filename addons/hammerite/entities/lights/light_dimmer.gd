@tool
extends Node
## Fades and flickers one light while the world runs. It processes only while the light is changing.

## Emitted with the new factor for the light's energy.
signal dimmed(dimming: float)

## The patterns of Quake's light styles 1 to 11, and of Half-Life's style 12.
const _STYLES: Array[String] = [
	"mmnmmommommnonmmonqnmmo",
	"abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
	"mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
	"mamamamamama",
	"jklmnopqrstuvwxyzyxwvutsrqponmlkj",
	"nmonqnmomnmomomno",
	"mmmaaaabcdefgmmmmaaaammmaamm",
	"mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
	"aaaaaaaazzzzzzzz",
	"mmamammmmammamamaaamammma",
	"abcdefghijklmnopqrrqponmlkjihgfedcba",
	"mmnnmmnnnmmnn",
]
const _LETTERS := "abcdefghijklmnopqrstuvwxyz"
const _LETTERS_PER_SECOND := 10.0
const _BRIGHTNESS_PER_LETTER := 22.0 / 256.0

## The position in the pattern, in seconds. While it is negative, the light is on its way to the
## pattern's first letter.
var time := 0.0
## Whether it comes to that letter from above.
var is_falling := false

var _map_3d: HammeriteMap3D
var _levels := PackedFloat64Array()
## The state of the fade, from 0 (off) to 1 (on).
var _fade := 1.0
var _fade_target := 1.0
## How long a whole fade takes.
var _fade_seconds := 0.0
var _last_dimming := NAN


func _init(map_3d: HammeriteMap3D = null, initial_fade := 1.0) -> void:
	_map_3d = map_3d
	_fade = initial_fade
	_fade_target = initial_fade


func _ready() -> void:
	_update()


func _physics_process(delta: float) -> void:
	if is_instance_valid(_map_3d) and not _map_3d.is_simulating():
		return
	time += delta
	if _fade != _fade_target:
		_fade = move_toward(_fade, _fade_target, delta / _fade_seconds)
	_update()


## Returns a brightness for each tenth of a second, or an empty array for a steady light.
static func levels_of(style: Variant, pattern: Variant) -> PackedFloat64Array:
	var letters: String = pattern.to_lower() if pattern is String else ""
	if letters.is_empty() and style is int and style >= 1 and style <= _STYLES.size():
		letters = _STYLES[style - 1]
	var levels := PackedFloat64Array()
	for letter in letters:
		if letter in _LETTERS:
			levels.append(_LETTERS.find(letter) * _BRIGHTNESS_PER_LETTER)
	return levels


func flicker(levels: PackedFloat64Array) -> void:
	_levels = levels
	_update()


## Like [method flicker], but first steps from the former pattern's first letter to the new one's.
func ramp_to(levels: PackedFloat64Array) -> void:
	var steady := _LETTERS.find("m") * _BRIGHTNESS_PER_LETTER
	var rise := (levels[0] if levels else steady) - (_levels[0] if _levels else steady)
	is_falling = rise < 0.0
	time = -absf(rise) / _BRIGHTNESS_PER_LETTER / _LETTERS_PER_SECOND
	flicker(levels)


func fade(target: float, seconds: float) -> void:
	_fade_target = target
	_fade_seconds = seconds
	_fade = _fade if seconds > 0.0 else target
	_update()


## Ends any fade, and restarts the pattern.
func rewind() -> void:
	time = 0.0
	_last_dimming = NAN
	fade(_fade_target, 0.0)


func get_fade_state() -> Array[float]:
	return [_fade, _fade_target, _fade_seconds]


func set_fade_state(state: Array) -> void:
	_fade = state[0]
	fade(state[1], state[2])


func _update() -> void:
	var dimming := _fade
	if _levels and time < 0.0:
		var letters_left := roundf(-time * _LETTERS_PER_SECOND) * (1.0 if is_falling else -1.0)
		dimming *= maxf(_levels[0] + letters_left * _BRIGHTNESS_PER_LETTER, 0.0)
	elif _levels:
		dimming *= _levels[int(time * _LETTERS_PER_SECOND) % _levels.size()]
	var is_changing := _levels.size() > 1 or time < 0.0
	set_physics_process(_fade != _fade_target or (is_changing and _fade > 0.0))
	if dimming != _last_dimming:
		_last_dimming = dimming
		dimmed.emit(dimming)
