//! Expands `func_instance` references into the entities and brushes that they stand for.

mod place;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use self::place::is_name_key;
use crate::files::{self, Finder};
use crate::{Cost, Entity, GroupStates, Message, TextureName, Warnings, limits};

pub fn is_instance(entity: &Entity) -> bool {
    entity.is("func_instance")
}

/// The size of a file once all of its own instances are expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    entities: usize,
    primitives: usize,
    geometry: usize,
    displacements: usize,
    /// The number of nested instance levels, including this one.
    depth: usize,
}

impl Size {
    fn of(entity: &Entity) -> Self {
        let faces = || entity.brushes.iter().flat_map(|brush| &brush.faces);
        let points: usize = entity.patches.iter().map(|patch| patch.points.len()).sum();
        Self {
            entities: 1,
            primitives: entity.brushes.len() + entity.patches.len(),
            geometry: faces().count() + points,
            displacements: faces().filter(|face| face.displacement.is_some()).count(),
            depth: 0,
        }
    }

    fn add(&mut self, other: Size) -> Result<(), String> {
        self.entities += other.entities;
        self.primitives += other.primitives;
        self.geometry += other.geometry;
        self.displacements += other.displacements;
        self.depth = self.depth.max(other.depth);
        limits::check(self.entities, limits::ENTITIES, "entities from instances")?;
        limits::check(self.primitives, limits::PRIMITIVES, "brushes and patches from instances")?;
        limits::check(self.displacements, limits::DISPLACEMENTS, "displacements from instances")?;
        limits::check(self.geometry, limits::INSTANCE_GEOMETRY, "faces from instances")
    }
}

/// The contents of an instance's file, without the omitted objects.
struct Template {
    /// Each entity, with the file that it places if it is an instance itself.
    entities: Vec<(Entity, Option<Arc<Template>>)>,
    size: Size,
}

struct Loader<'a, 'f> {
    finder: &'a mut Finder<'f>,
    /// These are searched after the map's folder and the instance's own.
    folders: Vec<String>,
    /// Caches the resolved path for each pair of a referring file and a name.
    located: HashMap<(Arc<str>, String), Option<String>>,
    warnings: &'a mut Warnings,
    templates: HashMap<String, Arc<Template>>,
    /// The textures of all templates together. A reader checks the limit only for its own file.
    textures: HashSet<TextureName>,
    /// The files being read, outermost first.
    reading: Vec<String>,
}

/// Returns the entities that each of `instances` places, in world space. The world brushes of an instance become a
/// `func_group`. `folders` are searched after the map's own.
pub fn expand(
    instances: &[&Entity],
    finder: &mut Finder,
    folders: &[String],
    warnings: &mut Warnings,
) -> Result<Vec<Vec<Entity>>, Message> {
    let maps_folder = |start: String| {
        let ancestors = std::iter::successors(Some(start), |folder| Some(files::parent(folder)));
        ancestors.take(limits::NESTING).find(|folder| files::file_name(folder).eq_ignore_ascii_case("maps"))
    };
    let folders = finder.map_folders().into_iter().filter_map(maps_folder).chain(folders.iter().cloned()).collect();
    let mut loader = Loader {
        finder,
        folders,
        located: HashMap::new(),
        warnings,
        templates: HashMap::new(),
        textures: HashSet::new(),
        reading: Vec::new(),
    };
    // Every file is read and measured before anything is copied.
    let mut total = Size::default();
    let mut templates = Vec::new();
    for instance in instances {
        let template = loader.template(instance)?;
        total
            .add(template.as_ref().map_or_else(Size::default, |t| t.size))
            .map_err(|e| instance.message(instance.line, e))?;
        templates.push(template);
        // This checks a copy of the budget, to fail before any copying. The caller counts what is really placed.
        let mut budget = loader.finder.budget.clone();
        let costs =
            [(Cost::Entities, total.entities), (Cost::Brushes, total.primitives), (Cost::Faces, total.geometry)];
        for (cost, amount) in costs {
            budget.add(cost, amount).map_err(|text| instance.message(instance.line, text))?;
        }
    }
    let mut placer = place::Placer::default();
    let place = |(instance, template): (&&Entity, Option<Arc<Template>>)| {
        let mut placed = Vec::new();
        if let Some(template) = template {
            placer.place(instance, &template, &mut placed).map_err(|e| instance.message(instance.line, e))?;
        }
        Ok(placed)
    };
    instances.iter().zip(templates).map(place).collect()
}

impl Loader<'_, '_> {
    fn locate(&mut self, instance: &Entity, file: &str) -> Option<String> {
        let file = match files::extension(file).as_str() {
            "vmf" | "map" => file.to_owned(),
            _ => format!("{file}.vmf"),
        };
        let found = self.located.entry((instance.file.clone(), file)).or_insert_with_key(|(from, file)| {
            let mut near = self.finder.map_folders();
            near.push(files::parent(from));
            near.dedup();
            near.iter().chain(&self.folders).find_map(|folder| self.finder.find(folder, file))
        });
        found.clone()
    }

    fn template(&mut self, instance: &Entity) -> Result<Option<Arc<Template>>, Message> {
        let refuse = |text: String| instance.message(instance.line, text);
        let file = instance.properties.get("file").unwrap_or_default().trim();
        let Some(path) = self.locate(instance, file) else {
            let reachable = self.finder.allows(&files::join(&self.finder.map_folder, file));
            let reason = if reachable { "was not found" } else { "is outside the folders that this map may use" };
            self.warnings.push(refuse(format!("the file {} {reason}", Message::quote(file))));
            return Ok(None);
        };
        if self.reading.contains(&path) {
            return Err(refuse(format!("{} is an instance of itself", Message::quote(file))));
        }
        let check_depth =
            |depth| limits::check(depth, limits::INSTANCE_DEPTH, "instances within instances").map_err(refuse);
        if let Some(known) = self.templates.get(&path) {
            check_depth(self.reading.len() + known.size.depth)?;
            return Ok(Some(known.clone()));
        }
        check_depth(self.reading.len() + 1)?;
        self.reading.push(path.clone());
        let template = Arc::new(self.read(&path)?);
        self.reading.pop();
        self.templates.insert(path, template.clone());
        Ok(Some(template))
    }

    fn read(&mut self, path: &str) -> Result<Template, Message> {
        let read = crate::read_with(path, || self.finder.read(path))?;
        self.warnings.append(read.warnings);
        let states = GroupStates::new(&read.document);
        let mut template = Template { entities: Vec::new(), size: Size::default() };
        for entity in read.document.entities.into_iter().filter(|entity| !states.of_entity(entity).omit) {
            let mut entity = Arc::unwrap_or_clone(entity);
            let owner = std::mem::take(&mut entity.state);
            entity.brushes.retain(|brush| !states.of_part(owner, brush.state).omit);
            entity.patches.retain(|patch| !states.of_part(owner, patch.state).omit);
            entity.for_each_part_state(|state| *state = crate::State::default());
            if entity.is("worldspawn") {
                entity.properties = Entity::new("func_group").properties;
            }
            self.textures.extend(entity.textures().map(|(name, _)| name.clone()));
            limits::check(self.textures.len(), limits::TEXTURES, "different textures from instances")
                .map_err(|e| entity.message(entity.line, e))?;
            let nested = if is_instance(&entity) { self.template(&entity)? } else { None };
            for size in [Some(Size::of(&entity)), nested.as_ref().map(|nested| nested.size)].into_iter().flatten() {
                template.size.add(size).map_err(|e| entity.message(entity.line, e))?;
            }
            template.entities.push((entity, nested));
        }
        template.size.depth += 1;
        Ok(template)
    }
}
