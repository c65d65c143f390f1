extends Node
## A part of a player, with no class_name.

const GRENADE := preload("by_player.tscn")
