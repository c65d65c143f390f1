class_name DemoHud
extends CanvasLayer
## The help in the corner, or the reason that there is no level.

@onready var _help: Label = $Help
@onready var _failure: ColorRect = $Failure
@onready var _message: Label = $Failure/Message


func _ready() -> void:
	_help.text = DemoControls.HELP


func show_error(error: String) -> void:
	_message.text = "The map could not be loaded.\n\n%s" % error
	_failure.show()
