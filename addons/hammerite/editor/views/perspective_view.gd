extends HammeriteEditorView
## Shows the level as the game draws it, through a flying camera.

## In metres per second.
const SPEED := 10.0
## In metres per second, while Shift is held.
const FAST_SPEED := 30.0
## In radians per pixel.
const MOUSE_SENSITIVITY := 0.004
## How far one notch of the wheel moves the camera, in metres.
const WHEEL_STEP := 1.5

var _unlit_environment := Environment.new()
var _game_environment: Environment
var _grid := MeshInstance3D.new()
var _grid_material := ShaderMaterial.new()
## The point that the camera orbits.
var _pivot := Vector3.ZERO
var _is_looking := false
var _pointer_before_look := Vector2.ZERO


func _ready() -> void:
	super()
	_unlit_environment.background_mode = Environment.BG_COLOR
	_unlit_environment.background_color = Color(0.11, 0.125, 0.155)
	_grid_material.shader = preload("grid.gdshader")
	_grid_material.render_priority = -1
	var quad := QuadMesh.new()
	quad.size = Vector2(2, 2)
	_grid.mesh = quad
	_grid.material_override = _grid_material
	_grid.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_grid.position.z = -1.0
	_grid.ignore_occlusion_culling = true
	camera.add_child(_grid)
	camera.position = Vector3(-6, 5, -6)
	camera.basis = Basis.looking_at(-camera.position)


func _process(delta: float) -> void:
	super(delta)
	var is_under_dialog := get_last_exclusive_window() != get_window()
	# The button's release may go to a dialog, or arrive while this view is hidden.
	var is_held := Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT) and is_visible_in_tree()
	if _is_looking and (is_under_dialog or not is_held):
		_is_looking = false
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	var has_modifier := [KEY_CTRL, KEY_META, KEY_ALT].any(Input.is_key_pressed)
	if not has_focus() or is_under_dialog or (has_modifier and not _is_looking):
		return
	var direction := (
		camera.basis
		* Vector3(_get_fly_axis("left", "right"), 0.0, _get_fly_axis("forward", "back"))
	)
	direction.y += _get_fly_axis("down", "up")
	# To fly with the right button held is no right click.
	if direction:
		_right_travel = INF
	camera.position += (
		direction * (FAST_SPEED if Input.is_key_pressed(KEY_SHIFT) else SPEED) * minf(delta, 0.1)
	)


func attach(to: HammeriteEditorState) -> void:
	super(to)
	state.changed.connect(_on_options_changed)


## Starts the view at the game's camera, if there is one.
func enter(from: Camera3D) -> void:
	viewport.world_3d = state.editor.map_3d.get_world_3d()
	rig.transform = state.editor.map_3d.global_transform
	rig.show()
	viewport.msaa_3d = state.editor.map_3d.get_viewport().msaa_3d
	_grid_material.set_shader_parameter(&"to_map", Projection(rig.transform.affine_inverse()))
	_game_environment = from.environment if from else null
	if from:
		var local := rig.transform.affine_inverse() * from.global_transform
		camera.position = local.origin
		camera.rotation = local.basis.orthonormalized().get_euler() * Vector3(1, 1, 0)
	_on_options_changed()


func leave() -> void:
	rig.hide()
	_is_looking = false


func focus_on(box: AABB) -> void:
	camera.position = box.get_center() + get_back() * maxf(box.size.length() * 0.9, 3.0)


func _on_options_changed() -> void:
	camera.environment = _game_environment if state.is_lit else _unlit_environment
	viewport.debug_draw = (
		Viewport.DEBUG_DRAW_DISABLED if state.is_lit else Viewport.DEBUG_DRAW_UNSHADED
	)
	_grid_material.set_shader_parameter(&"spacing", state.grid)
	_grid_material.set_shader_parameter(&"is_lit", state.is_lit)


func _get_fly_axis(negative: String, positive: String) -> float:
	var prefix := HammeriteEditorAction.PREFIX + "fly_"
	return Input.get_axis(prefix + negative, prefix + positive)


func _navigate(event: InputEventMouse) -> void:
	var motion := event as InputEventMouseMotion
	if motion == null:
		_on_mouse_button(event as InputEventMouseButton)
	elif _is_looking:
		var local_pivot := camera.transform.inverse() * _pivot
		camera.rotation.y -= motion.screen_relative.x * MOUSE_SENSITIVITY
		camera.rotation.x = clampf(
			camera.rotation.x - motion.screen_relative.y * MOUSE_SENSITIVITY, -1.55, 1.55
		)
		if motion.alt_pressed:
			camera.position = _pivot - camera.basis * local_pivot
	elif motion.button_mask & MOUSE_BUTTON_MASK_MIDDLE:
		camera.position += (
			camera.basis
			* Vector3(-motion.relative.x, motion.relative.y, 0)
			* get_pixel_size(_pivot)
		)


func _on_mouse_button(button: InputEventMouseButton) -> void:
	if button.pressed and button.button_index in [MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_MIDDLE]:
		_pivot = find_placement(button.position).position
	if button.button_index == MOUSE_BUTTON_RIGHT and button.pressed != _is_looking:
		_is_looking = button.pressed
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if _is_looking else Input.MOUSE_MODE_VISIBLE
		if _is_looking:
			_pointer_before_look = button.position
		elif DisplayServer.has_feature(DisplayServer.FEATURE_MOUSE_WARP):
			warp_mouse(_pointer_before_look)
	elif button.pressed and button.button_index in WHEEL:
		var step := WHEEL_STEP if button.button_index == MOUSE_BUTTON_WHEEL_UP else -WHEEL_STEP
		camera.position += get_ray(button.position)[1] * step
