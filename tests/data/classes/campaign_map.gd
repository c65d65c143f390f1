class_name DataTestCampaignMap
extends HammeriteMap

@export var episode := 0
