extends RefCounted
## Makes the files of Quake 3 and of Source.


## `contents` has the text or the bytes of each file, by its path in the archive.
static func write_pk3(path: String, contents: Dictionary) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var zip := ZIPPacker.new()
	zip.open(path)
	for file: String in contents:
		zip.start_file(file)
		zip.write_file(
			contents[file].to_utf8_buffer() if contents[file] is String else contents[file]
		)
		zip.close_file()
	zip.close()


## A semicolon stands for the end of a line.
static func shaders(bodies: Dictionary) -> String:
	var text := ""
	for title: String in bodies:
		text += "textures/%s\n{\n%s\n}\n" % [title, bodies[title].replace(";", "\n")]
	return text


## An image of one colour, in version 7.1 with no mipmaps.
static func vtf(side: int, color: Color) -> PackedByteArray:
	var header := "VTF".to_ascii_buffer()
	header.resize(64)
	for field in [[4, 7], [8, 1], [12, 64], [16, side], [18, side], [24, 1], [56, 1]]:
		header.encode_u16(field[0], field[1])
	var image := Image.create(side, side, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return header + image.get_data()
