class_name DemoHud
extends CanvasLayer
## Shows the crosshair and the help text, the progress of a load, or the reason why it failed.

const HURT_COLOR := Color(0.8, 0.1, 0.0, 0.35)
const FLASH_SECONDS := 0.6
const NOTICE_SECONDS := 4.0

var _fade: Tween
var _label_fades: Dictionary[Label, Tween] = {}

@onready var _flash: ColorRect = $Flash
@onready var _prompt: Label = $Crosshair/Prompt
@onready var _help: Label = $Help
@onready var _notice: Label = $Notice
@onready var _map_message: Label = $MapMessage
@onready var _loading: ColorRect = $Loading
@onready var _bar: ProgressBar = $Loading/Bar
@onready var _stage: Label = $Loading/Bar/Stage
@onready var _failure: ColorRect = $Failure
@onready var _message: Label = $Failure/Message


func _ready() -> void:
	_help.text = DemoControls.HELP


func watch(player: DemoPlayer) -> void:
	player.use_ray.usable_changed.connect(_prompt.set_visible)
	player.hurt.connect(_fade_from.bind(HURT_COLOR))
	player.respawned.connect(_fade_from.bind(Color.BLACK))


func show_progress(stage: String, fraction: float) -> void:
	_stage.text = "Baking the light" if stage == "light" else "Loading: %s" % stage
	_bar.value = fraction


func hide_progress() -> void:
	_loading.hide()


func show_notice(text: String) -> void:
	_show_for_a_while(_notice, text)


## Shows text of the map's, in the middle of the screen.
func show_message(text: String) -> void:
	_show_for_a_while(_map_message, text)


func show_error(error: String) -> void:
	_message.text = "The map could not be loaded.\n\n%s" % error
	_failure.show()


func _show_for_a_while(label: Label, text: String) -> void:
	if label in _label_fades:
		_label_fades[label].kill()
	label.text = text
	label.modulate.a = 1.0
	_label_fades[label] = create_tween()
	_label_fades[label].tween_property(label, ^"modulate:a", 0.0, 1.0).set_delay(NOTICE_SECONDS)


func _fade_from(color: Color) -> void:
	if _fade:
		_fade.kill()
	_flash.color = color
	_fade = create_tween()
	_fade.tween_property(_flash, ^"modulate:a", 0.0, FLASH_SECONDS).from(1.0)
