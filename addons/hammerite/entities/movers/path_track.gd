class_name HammeritePathTrack
extends HammeritePathCorner
## A point on the path of a func_tracktrain.
