extends "res://tests/data/data_case.gd"
## Every plain value, and the engine's few classes, come back exactly.

const RandomValues := preload("res://tests/data/random_values.gd")


func test_random_values_of_every_type() -> void:
	for type in TYPE_MAX:
		for round_number in 0 if type in RandomValues.UNSAVED else 4:
			var value: Variant = RandomValues.new(type * 100 + round_number).of_type(type)
			check_eq(typeof(value), type)
			check_survives(value)


func test_random_nests() -> void:
	for seed_value in 40:
		var random := RandomValues.new(seed_value)
		check_survives(range(8).map(func(_at: int) -> Variant: return random.any(4)))


func test_the_comparison_tells_near_things_apart() -> void:
	var shared := []
	var minus_zero := PackedByteArray([0, 0, 0, 128]).decode_float(0)
	var values := [1, 1.0, "a", &"a", 0.0, minus_zero, [1], [1] as Array[int], [[], []]]
	values += [[shared, shared], {"a": 1, "b": 1}, {"b": 1, "a": 1}, {&"a": 1, "b": 1}]
	var texts := {}
	for value: Variant in values:
		texts[exact_text(value)] = true
	check_eq(texts.size(), values.size())
	check_survives(values)


func test_what_looks_like_a_mark_is_not_one() -> void:
	check_survives([{"$ref": "1"}, {"$class": "DataTestForbidden"}, {"$res": GLASS}, GLASS])
	check_survives([{"$Vector2": [1, 2]}, {"$Dictionary": []}, {"$": 1}, {"$float": "inf"}, "nan"])
	check_survives({"brushes": [{"faces": [["a", [1, 2.0]]], "omit": true}], "points": [[0.5, 1]]})


func test_cycles() -> void:
	var array := []
	var dictionary := {"array": array}
	var note := note_of(dictionary)
	note.others = [note]
	array.append_array([array, dictionary, note, note.others])
	for copy: DataTestNote in copies(note):
		check_eq(exact_text(copy), exact_text(note))
		copy.anything.array.clear()
		copy.others.clear()
	array.clear()
	note.others.clear()


func test_a_long_chain_is_read_on_a_thread_or_is_not_saved() -> void:
	var note := DataTestNote.new()
	for _link in 500:
		note = note_of(note)
	var thread := Thread.new()
	thread.start(HammeriteDataFile.read_report.bind(saved(note)))
	check_eq(thread.wait_to_finish().error, "")
	for _link in 20:
		note = note_of(note)
	check_unsaved(note, "limit of 512")


func test_typed_properties_and_metadata() -> void:
	var note := DataTestNote.new()
	note.other = DataTestNote.new()
	note.others = [note.other, null]
	note.by_name = {&"z": note.other, &"a": null}
	note.numbers = [1, 2]
	note.resource_name = "name"
	note.set_meta(&"colour", Color.RED)
	note.unsaved = "changed"
	for copy: DataTestNote in copies(note):
		check_eq(exact_text(copy), exact_text(note))
		check_eq(copy.unsaved, "as made")


func test_what_means_nothing_in_a_file_is_not_saved() -> void:
	check_unsaved(note_of([RID()]), "anything: a RID cannot be saved")
	check_unsaved(note_of({"a": check}), "a Callable cannot be saved")
	check_unsaved(note_of(ready), "a Signal cannot be saved")
	check_unsaved(null, "nothing to write")


func test_images_of_every_format() -> void:
	for format in ClassDB.class_get_integer_constant(&"Image", &"FORMAT_MAX"):
		var blank := Image.create_empty(16, 8, format % 2 == 0, format)
		var bytes := PackedByteArray(range(blank.get_data_size()))
		check_survives(Image.create_from_data(16, 8, format % 2 == 0, format, bytes))
	check_survives(Image.new())
	check_survives(Image.create_empty(1, 3, true, Image.FORMAT_RGB8))


func test_a_blank_image_is_no_bomb() -> void:
	var copy := HammeriteDataFile.read(saved(Image.create_empty(2048, 2048, false, 5)))
	check_eq(copy.get_data_size(), 16 << 20)


func test_image_textures() -> void:
	var image := Image.create_from_data(2, 1, false, Image.FORMAT_L8, [7, 9])
	var resized := ImageTexture.create_from_image(image)
	resized.set_size_override(Vector2i(8, 4))
	var textures := [ImageTexture.create_from_image(image), resized, ImageTexture.new()]
	for copy: DataTestNote in copies(note_of(textures)):
		check_eq(copy.anything[0].get_image().get_data(), [7, 9])
		check_eq(copy.anything.map(func(it): return it.get_width()), [2, 8, 0])


func test_curves_and_gradients() -> void:
	var curve := Curve.new()
	curve.max_domain = 10
	curve.min_value = -3
	curve.bake_resolution = 7
	curve.add_point(Vector2(0.1, -2), 0.5, 2)
	curve.add_point(Vector2(9, 1), 0, 0, Curve.TANGENT_LINEAR)
	var gradient := Gradient.new()
	gradient.add_point(0.3, Color(2, 0.1, 0))
	gradient.interpolation_mode = Gradient.GRADIENT_INTERPOLATE_CUBIC
	gradient.interpolation_color_space = Gradient.GRADIENT_COLOR_SPACE_OKLAB
	check_survives([curve, Curve.new(), gradient])
	gradient.offsets = [NAN]
	check_unsaved(gradient, "offset is NaN")
