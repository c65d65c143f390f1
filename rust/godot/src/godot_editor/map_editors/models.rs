//! The model that TrenchBroom shows for an entity type.

use godot::classes::{GltfDocument, GltfState, Mesh, MeshInstance3D};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files;
use hammerite_map::trenchbroom::safe_name;

use crate::disk::{PROJECT, exists, load_if_exists, resolve};
use crate::engine::convert;
use crate::types::HammeriteEntityType;

/// The model formats that TrenchBroom can read.
const FORMATS: [&str; 9] = ["glb", "gltf", "obj", "fbx", "dae", "mdl", "md2", "md3", "ase"];

pub enum EditorModel {
    /// The path is relative to the project's folder.
    InProject(String),
    Converted {
        name: String,
        bytes: Vec<u8>,
    },
}

/// Returns `None` for a type that has no model. An error holds the model's path and what is wrong with it.
pub fn of(entity_type: &Gd<HammeriteEntityType>) -> Option<Result<EditorModel, (String, &'static str)>> {
    let (model, scene, classname) = {
        let entity_type = entity_type.bind();
        (resolve(&entity_type.model.to_string()), entity_type.scene.clone(), entity_type.classname.to_string())
    };
    let converted = |bytes| EditorModel::Converted { name: format!("{}.glb", safe_name(&classname)), bytes };
    if model.is_empty() {
        return glb(scene?.upcast()).map(converted).map(Ok);
    }
    let is_readable = FORMATS.contains(&files::extension(&model).as_str()) && exists(&model);
    let shown = match files::relative_to(PROJECT, &model) {
        None => Err("a model has to be in the project"),
        Some(path) if is_readable => Ok(EditorModel::InProject(path.to_owned())),
        Some(_) => {
            let bytes = load_if_exists(&model).map(glb).ok_or("the model was not found");
            bytes.and_then(|bytes| bytes.ok_or("the model has no mesh")).map(converted)
        }
    };
    Some(shown.map_err(|text| (model, text)))
}

/// Returns copies of the visible meshes under `root`, in its space. The copies have no scripts.
fn copy_meshes(root: &Gd<Node>) -> Vec<Gd<MeshInstance3D>> {
    let (mut copies, mut waiting) = (Vec::new(), vec![(root.clone(), Transform3D::IDENTITY)]);
    while let Some((node, transform)) = waiting.pop() {
        for child in node.get_children().iter_shared() {
            match child.clone().try_cast::<Node3D>() {
                Ok(spatial) if spatial.is_visible() => waiting.push((child, transform * spatial.get_transform())),
                Ok(_) => {}
                Err(_) => waiting.push((child, transform)),
            }
        }
        let Ok(instance) = node.try_cast::<MeshInstance3D>() else { continue };
        let Some(mesh) = instance.get_mesh().filter(|mesh| mesh.get_surface_count() > 0) else { continue };
        let mut copy = MeshInstance3D::new_alloc();
        copy.set_mesh(&mesh);
        copy.set_transform(transform);
        for surface in 0..mesh.get_surface_count() {
            if let Some(material) = instance.get_active_material(surface) {
                copy.set_surface_override_material(surface, &material);
            }
        }
        copies.push(copy);
    }
    copies
}

/// Converts a scene or a mesh to GLB. Returns `None` if it has nothing to show.
fn glb(resource: Gd<Resource>) -> Option<Vec<u8>> {
    let source: Gd<Node> = match resource.try_cast::<PackedScene>() {
        Ok(scene) if scene.can_instantiate() => scene.instantiate()?,
        Ok(_) => return None,
        Err(other) => {
            let (mesh, mut instance) = (other.try_cast::<Mesh>().ok()?, MeshInstance3D::new_alloc());
            instance.set_mesh(&mesh);
            instance.upcast()
        }
    };
    let copies = copy_meshes(&convert::alive(&source)?);
    source.free();
    if copies.is_empty() {
        return None;
    }
    let mut root = Node3D::new_alloc();
    root.set_name("Model");
    for (number, mut copy) in copies.into_iter().enumerate() {
        copy.set_name(&format!("Mesh{number}"));
        root.add_child(&copy);
        copy.set_owner(&root);
    }
    let (mut document, state) = (GltfDocument::new_gd(), GltfState::new_gd());
    let bytes = (document.append_from_scene(&root, &state) == Error::OK).then(|| document.generate_buffer(&state));
    root.free();
    bytes.map(|bytes| bytes.to_vec()).filter(|bytes| !bytes.is_empty())
}
