extends RefCounted
## Takes an .hcache apart and puts it together again, for the tests that alter one.


static func payload(path: String) -> PackedByteArray:
	var bytes := FileAccess.get_file_as_bytes(path)
	var frame := bytes.slice(20, 20 + bytes.decode_u32(16))
	return frame.decompress(bytes.decode_u32(12), FileAccess.COMPRESSION_ZSTD)


static func with_payload(bytes: PackedByteArray) -> PackedByteArray:
	var frame := bytes.compress(FileAccess.COMPRESSION_ZSTD)
	var sizes := PackedInt32Array([1, bytes.size(), frame.size()]).to_byte_array()
	var file := "89484d520d0a1a0a".hex_decode() + sizes + frame
	# A gzip stream ends with the CRC-32 of its contents, and then their size.
	return file + file.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)
