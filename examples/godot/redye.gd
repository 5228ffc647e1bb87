extends MeshInstance3D


func _ready() -> void:
	var material: ShaderMaterial = material_override.duplicate()
	material.set_shader_parameter("dye_regions_count", 2)
	material.set_shader_parameter("dye_regions_color", PackedColorArray([Color("#1f8a5b"), Color("#f4f1e8")]))
	material_override = material
