class_name HammeriteInfoNull
extends HammeriteInfoTarget
## A position for a light to aim at.
