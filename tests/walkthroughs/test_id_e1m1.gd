extends "res://tests/walkthroughs/walkthrough_case.gd"
## Quake's "the Slipgate Complex". It has no key, and none of its monsters fires a target.


func test_the_player_reaches_the_exit() -> void:
	if not await start("standard/id_e1m1.map", "e1m2"):
		return
	await _open_the_first_secret()
	await _take_the_lift_down()
	await _cross_the_slime()
	await _press_the_three_buttons()
	await _walk_to_the_slipgate()


func test_a_player_who_falls_into_the_river_gets_back_to_the_start() -> void:
	if not await start("standard/id_e1m1.map", "e1m2"):
		return
	await _take_the_lift_down()
	# The river runs into a cave, whose door does not open from this side.
	await walk([[280, 1040, -224], [280, 1200, -336], [520, 1200, -336], [590, 980, -350]])
	await walk([[760, 880, -350], [920, 880, -320], [920, 1024, -272]])
	await check_message("You have found a secret.")
	await touch([1096, 1024, -272], "This door opens elsewhere...")
	# Further on, a lift rises out of the water, and opens a secret door as it passes.
	await walk([[920, 1024, -272], [950, 700, -350], [900, 512, -350]])
	await swim([792, 512, -320])
	await until_open(mover_at([792, 512, 72]))
	await until_open(node("t8"))
	await walk([[700, 512, 80]])


func _open_the_first_secret() -> void:
	# The door is behind a ledge on the right, and opens to a shot.
	await walk([[480, 100, 0], [560, 140, 0]])
	await jump([688, 140, 48], 32)
	var door := mover_at([688, 56, 80])
	await touch([688, 56, 48], "Shoot this secret door...")
	check_eq(door.progress, 0.0)
	await shoot([688, 56, 90])
	await until_open(door)
	await touch([688, 32, 48], "You have found a secret.")
	await walk([[688, 140, 48], [480, 140, 0]])


func _take_the_lift_down() -> void:
	# The first door opens by itself. The floor behind it is a door that a button lowers.
	await walk([[408, 528, 0], [300, 576, 0], [0, 576, 0]])
	await press([-64, 576, 48])
	await until_open(node("t1"))
	await walk([[0, 640, -232], [88, 1056, -213]])


func _cross_the_slime() -> void:
	# Over the bridge, into the base, and left to the button that draws out a walkway.
	await walk([[128, 1700, -208], [128, 1856, -208], [-152, 2112, -176], [-152, 2672, -96]])
	await walk([[-48, 2700, -80]])
	await press([-48, 2660, -32])
	await until_open(node("t2"))
	await walk([[-48, 2740, -80], [552, 2776, -80], [784, 2760, -80], [832, 2608, -96]])


func _press_the_three_buttons() -> void:
	# They are at the corners of a ramp that winds down to the door.
	await walk([[800, 2040, -176]])
	await press([800, 1988, -128])
	await check_message("2 left.")
	await walk([[1240, 2048, -240]])
	await press([1292, 2048, -192])
	await check_message("1 left.")
	# The door stays shut for a player who has passed the last button.
	await walk([[1232, 2448, -304], [872, 2440, -368], [824, 1940, -432]])
	await touch([824, 1880, -432], "You must press the three buttons...")
	check_eq(node("t10").progress, 0.0)
	await walk([[840, 2440, -368], [1232, 2448, -304]])
	await press([1232, 2508, -256])
	await check_message("That was the last one.")
	await until_open(node("t10"))
	await walk([[872, 2440, -368], [824, 1940, -432], [824, 1830, -432]])


func _walk_to_the_slipgate() -> void:
	await walk([[928, 1792, -432], [1248, 1696, -432], [1264, 1608, -432], [1312, 660, -280]])
	await check_message("Walk into the slipgate to exit.")
	await leave([1312, 544, -264])
