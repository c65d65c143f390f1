extends "res://tests/map_case.gd"
## What tests of pixels share. They run in each renderer, against black and with no ambient light.

## Pixels along each side of a picture.
const SIZE := 128
## Shadows and new meshes take a few frames to be drawn in full.
const FRAMES_TO_SETTLE := 3
## Names a folder in which every picture is saved, to be looked at.
const PICTURES_VARIABLE := "HAMMERITE_PICTURES"

var camera := Camera3D.new()

var _viewport := SubViewport.new()


func _init() -> void:
	camera.fov = 90
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	_viewport.size = Vector2i(SIZE, SIZE)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_viewport.add_child(camera)
	add_child(_viewport)


## What is seen from `eye` toward `target`, both in global space. `title` names it if it is saved.
func picture(eye: Vector3, target: Vector3, title: String) -> Image:
	var is_upright := absf(eye.direction_to(target).y) < 0.99
	camera.look_at_from_position(eye, target, Vector3.UP if is_upright else Vector3.FORWARD)
	for _frame in FRAMES_TO_SETTLE:
		await RenderingServer.frame_post_draw
	var image := _viewport.get_texture().get_image()
	var folder := OS.get_environment(PICTURES_VARIABLE)
	if folder:
		var renderer := RenderingServer.get_current_rendering_method()
		image.save_png(folder.path_join("%s-%s.png" % [title, renderer]))
	return image


## Returns the colour of a point in global space, in a picture that has just been taken.
func color_at(image: Image, point: Vector3) -> Color:
	return image.get_pixelv(camera.unproject_position(point))


## The share of the pixels, from 0 to 1, whose luminance is above `least`.
static func lit_share(image: Image, least := 0.05) -> float:
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			count += int(image.get_pixel(x, y).get_luminance() > least)
	return float(count) / (image.get_width() * image.get_height())
