extends "res://tests/walkthroughs/walkthrough_case.gd"
## LibreQuake's "Rats Behind Bars". It has no key, and none of its monsters fires a target.


func test_the_player_reaches_the_exit() -> void:
	if not await start("valve220/lq_e1m1.map", "lq_e1m2"):
		return
	await _try_the_gate()
	await _take_the_hidden_armour()
	await _enter_the_prison()
	await _press_the_three_buttons()
	await _start_the_teleporter()


func _try_the_gate() -> void:
	# Out of the train, and up to the gate, which stays shut.
	await walk([[968, 1552, 64], [1040, 1640, 64], [1040, 1720, 64], [920, 1832, 64]])
	await walk([[900, 1860, -32], [900, 2024, -32], [576, 2024, 0], [400, 2024, 32]])
	await touch([160, 1936, 32], "Opens from the other side...")


func _take_the_hidden_armour() -> void:
	# A panel in a pillar slides up when it is shot.
	await walk([[440, 1664, 32], [480, 1540, 32], [608, 1540, 32]])
	await shoot([608, 1604, 96])
	await until_open(mover_at([608, 1604, 96]))
	await jump([608, 1600, 64], 8)
	# The armour's target is the secret.
	check(not node("secret1").is_found)
	take("item_armor1")
	await check_message("You have found a secret.")


func _enter_the_prison() -> void:
	# Along the platform, and through the side door into the yard.
	await walk([[608, 1540, 32], [500, 1500, 32], [500, 1256, 112]])
	await walk([[696, 1160, 112], [750, 1040, 112]])
	await walk([[750, 400, 32], [700, -130, 32], [400, -70, 96], [290, 80, 128]])
	await walk([[290, 210, 160], [100, 130, 160], [-140, -150, 192]])
	await walk([[-248, -140, 192], [-424, -140, 192], [-424, -72, 192], [-480, 104, 176]])
	await walk([[-672, 104, 80], [-864, -88, 80], [-1112, -224, 64]])
	# Through the cells, and up the stairs on their far side.
	await walk([[-1184, -480, 32], [-1184, -620, 32], [-1008, -1032, -16], [-660, -1200, -16]])
	await walk([[-480, -1200, -16], [-448, -816, 144], [-448, -540, 144], [-400, -472, 144]])


func _press_the_three_buttons() -> void:
	# They are on the way up a round hall.
	await walk([[-176, -472, 112], [-80, -1016, 192], [80, -1016, 272], [176, -1090, 272]])
	await press([176, -1148, 304])
	await check_message("2 left.")
	await walk([[176, -540, 336]])
	await press([176, -484, 368])
	await check_message("1 left.")
	await walk([[88, -630, 340], [8, -656, 380], [-16, -696, 397], [-16, -1016, 485]])
	await walk([[176, -1090, 512]])
	check_eq(node("three_button_door").progress, 0.0)
	await press([176, -1148, 544])
	await check_message("That was the last one.")
	await until_open(node("three_button_door"))
	# Doors that only show messages stood in the way, and are killed.
	check_eq(map_3d.find_entity_nodes("three_button_door_backside"), [])
	await walk([[176, -380, 512], [176, 860, 448]])


func _start_the_teleporter() -> void:
	# Its two buttons are on the floor below it. Godot Physics catches the player on a seam here.
	await walk([[-16, 900, 432], [-70, 860, 256], [0, 952, 256]])
	await press([44, 952, 288])
	await check_message("1 left.")
	await walk([[-144, 1048, 256], [-240, 1048, 256], [-380, 968, 256]])
	check_eq(node("tele2").progress, 0.0)
	await press([-428, 968, 288])
	await check_message("That was the last one.")
	await check_message("Teleporter activated.")
	await check_message("Step into the teleporter to exit...")
	# Its cover has risen, and four bridges slide out to it.
	await until_open(node("tele2"))
	await walk([[-180, 1180, 272], [-150, 1288, 272], [160, 1288, 352], [168, 1248, 362]])
	await walk([[168, 992, 432], [0, 944, 432]])
	await leave([-192, 944, 448])
