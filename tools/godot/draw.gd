# Draws each case of cases.json, and saves its picture as floats. rig.ts describes the cases.
extends SceneTree


func _initialize() -> void:
	run.call_deferred()


func run() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://cases.json"))
	# Frames are a second apart, so one frame brings TIME to the job's, where it stays.
	await next_frame()
	Engine.time_scale = job.time
	await next_frame()
	Engine.time_scale = 0.0
	for index in job.cases.size():
		printerr("CASE ", index)
		await draw(job.cases[index], "res://pictures/%s-%d" % [RenderingServer.get_current_rendering_method(), index])
	quit()


func next_frame() -> void:
	await RenderingServer.frame_post_draw


func draw(case: Dictionary, path: String) -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(case.size, case.size)
	viewport.own_world_3d = true
	viewport.use_hdr_2d = RenderingServer.get_current_rendering_method() != "gl_compatibility"
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	viewport.add_child(camera(case))
	for light in case.lights:
		viewport.add_child(light_of(light))
	for model in case.models:
		viewport.add_child(model_of(model))
	await next_frame()
	await next_frame()
	var image := viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGBAF)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(image.get_data())
	viewport.free()


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


# The camera of Mordant's studio.
func camera(case: Dictionary) -> Camera3D:
	var node := Camera3D.new()
	node.position.z = 4.0
	node.fov = rad_to_deg(2.0 * atan(1.0 / 3.5))
	node.near = 1.0
	node.far = 9.0
	node.environment = Environment.new()
	node.environment.background_mode = Environment.BG_COLOR
	node.environment.background_color = Color.BLACK
	node.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	node.environment.ambient_light_color = Color.WHITE
	node.environment.ambient_light_energy = case.ambient
	return node


func light_of(light: Dictionary) -> Light3D:
	var node: Light3D
	if light.has("direction"):
		node = DirectionalLight3D.new()
		node.basis = Basis.looking_at(-vector(light.direction))
		node.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	else:
		node = OmniLight3D.new()
		node.position = vector(light.position)
		node.omni_range = 100.0
		node.omni_attenuation = 2.0
	node.light_energy = light.energy
	node.light_specular = 1.0
	node.shadow_enabled = light.get("hasShadow", false)
	return node


func model_of(model: Dictionary) -> Node3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_buffer(FileAccess.get_file_as_bytes("res://" + model.mesh), "", state)
	var scene: Node3D = document.generate_scene(state)
	var material: Material = load("res://" + model.material)
	if model.get("isSavedAgain", false):
		material.get_property_list()
		ResourceSaver.save(material, "res://saved.tres")
		material = ResourceLoader.load("res://saved.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	for mesh: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		mesh.material_override = material
		if model.has("script"):
			mesh.set_script(load("res://" + model["script"]))
		if model.get("onlyCasts", false):
			mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	return scene
