extends "res://tests/walkthroughs/walkthrough_case.gd"
## LibreQuake's "Baseless Base Banter". None of its monsters fires a target.

const GOLD_DOOR := [-992, 32, 64]


func test_the_player_reaches_the_exit() -> void:
	if not await start("valve220/lq_e0m1.map", "lq_e0m2"):
		return
	await _try_the_gold_door()
	await _fetch_the_gold_key()
	await _take_the_lift_up()
	await _unlock_the_gold_door()
	await _open_the_gate()


func _try_the_gold_door() -> void:
	# Down the hill, through the front door, and across the hall.
	await walk([[1040, 1992, -42], [1152, 1960, -60], [1176, 1920, -60], [1176, 1648, -32]])
	await walk([[1104, 1304, -32], [1064, 1256, -32], [952, 1168, -32], [640, 1000, -32]])
	await walk([[640, 680, -32], [168, 528, 0], [60, 128, 0], [-704, 100, 0], [-900, 0, 0]])
	await touch([-992, 0, 0], "This door needs the gold key.")
	await physics_frames(30)
	check_eq(mover_at(GOLD_DOOR).progress, 0.0)


func _fetch_the_gold_key() -> void:
	# A ramp, and a passage that winds down to a pool.
	await walk([[-704, 100, 0], [-40, 100, 0], [-40, 0, 0], [-570, -10, -144]])
	await walk([[-570, -400, -144], [-570, -640, -144], [-472, -728, -144]])
	await walk([[-128, -824, -144], [0, -990, -144], [590, -990, -272], [640, -780, -272]])
	# The key is two jumps away, by a pillar that sinks.
	await walk([[650, -690, -272]])
	await jump([400, -672, -256], 72)
	await walk([[430, -672, -264]])
	await jump([176, -672, -272], 84)
	await check_message("You have the gold key.")
	check(_key().is_held)


func _take_the_lift_up() -> void:
	# The key opens the door beside the pool.
	await until_open(node("door_afterkey1"))
	await walk([[160, -672, -272]])
	await jump([376, -672, -264], 36)
	await walk([[350, -672, -264]])
	await jump([600, -672, -272], 84)
	await walk([[672, -560, -272], [672, -440, -272], [312, -96, -272]])
	# The lift waits at the top until the player comes near.
	check_eq(node("plat1").progress, 1.0)
	await walk([[256, 0, -272]])
	await until("the lift to come down", func(): return node("plat1").progress == 0.0)
	await walk([[256, 128, 0]])
	await walk([[60, 128, 0]])


func _unlock_the_gold_door() -> void:
	await walk([[-704, 100, 0], [-900, 0, 0]])
	check_eq(mover_at(GOLD_DOOR).progress, 0.0)
	await walk([[-1048, 0, 0]])
	await until_open(mover_at(GOLD_DOOR))
	check(not _key().is_held, "the door takes the key")


func _open_the_gate() -> void:
	# Up the ramps, to the button at the end of the upper floor.
	await walk([[-1048, -56, 0], [-1176, -408, 20], [-1176, -656, 128], [-1088, -728, 132]])
	await walk([[-800, -792, 176], [-664, -792, 176], [-648, -752, 176], [-456, -424, 176]])
	await walk([[-256, -296, 176], [-232, -256, 176], [-232, 848, 176]])
	check_eq(node("exit_door").progress, 0.0)
	await press([-284, 848, 224])
	await until_open(node("exit_door"))
	await walk([[-250, 740, 176], [-368, 740, 176], [-512, 888, 176], [-704, 888, 176]])
	await walk([[-800, 808, 192], [-904, 744, 168], [-1072, 744, 112], [-1384, 896, 144]])
	await walk([[-1408, 872, 176]])
	await leave([-1408, 704, 200])


func _key() -> HammeriteItemKey:
	return node("@hammerite_keys")
