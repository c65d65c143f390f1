//! A real map with no textures, which can be edited, and the scene that a level would make of it.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, Vec3};
use hammerite_light::*;
use hammerite_map::material::Shaders;
use hammerite_map::{Dialect, Entity, GameRules, Warnings};
use hammerite_world::{BuildOptions, Context, Drawing, HiddenFaces, ModelInput, shadow_by_keys};

use crate::level::{Level, SPACE, WORLD};

pub struct Map {
    context: Arc<Context>,
    dialect: Dialect,
    /// The world first.
    drawings: Vec<Arc<Drawing>>,
    points: Vec<Arc<Entity>>,
}

fn entity_of(drawing: &Drawing) -> &Entity {
    &drawing.model.geometry.members[0].entity
}

fn is_light(entity: &Entity) -> bool {
    entity.classname_starts_with("light")
}

impl Map {
    pub fn read(path: &Path) -> Self {
        Self::with_shaders(path, &Shaders::default())
    }

    pub fn with_shaders(path: &Path, shaders: &Shaders) -> Self {
        let path = path.to_str().unwrap();
        let read = hammerite_map::read(&hammerite_map::files::Disk, path).unwrap();
        let options = BuildOptions { hidden_faces: HiddenFaces::Unreachable, ..BuildOptions::default() };
        let Level { document, models, context, points, .. } =
            Level::build_with_shaders(read, path, &options, WORLD, shaders).unwrap();
        let drawings = models.into_iter().map(|it| it.drawing).collect();
        Self { context: context.into(), dialect: document.dialect, drawings, points }
    }

    pub fn scene(&self) -> Scene {
        let points = self.points.iter().map(|it| &**it);
        let lamps = points.clone().filter(|it| is_light(it)).map(|it| (it, Kind::Point));
        let lights = Lights::read(
            [entity_of(&self.drawings[0])].into_iter().chain(points),
            lamps,
            if self.dialect == Dialect::Quake3 { GameRules::Quake3 } else { GameRules::Quake },
            self.dialect,
            SPACE,
        )
        .with_shaders(&self.context.textures, &[]);
        let body = |(index, drawing): (usize, &Arc<Drawing>)| {
            let entity = entity_of(drawing);
            let shadow = match shadow_by_keys(&entity.properties) {
                _ if index == 0 => Shadow::Fixed,
                Some(true) | None if entity.is("func_door") => Shadow::Door,
                Some(true) => Shadow::Fixed,
                _ => Shadow::None,
            };
            Body { drawing: drawing.clone(), is_chunked: index == 0, is_lit: true, shadow }
        };
        let (context, bodies) = (self.context.clone(), self.drawings.iter().enumerate().map(body).collect());
        Scene { context, bodies, props: Vec::new(), materials: Vec::new(), lights, fingerprint: 0 }
    }

    pub fn doors_without_shadow_key<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = u64> + use<'a> {
        let doors = scene.bodies.iter().filter(|body| body.shadow == Shadow::Door).map(|body| &body.drawing);
        doors.filter(|it| shadow_by_keys(&entity_of(it).properties).is_none()).map(|it| door_key(&it.model))
    }

    /// `number` picks the light. Returns where it is now.
    pub fn move_light(&mut self, number: usize, motion: DAffine3) -> Vec3 {
        let mut lights: Vec<_> = self.points.iter_mut().filter(|it| is_light(it)).collect();
        let count = lights.len();
        let light = Arc::make_mut(lights[number % count]);
        light.transform_keys(&motion, false);
        SPACE.position(light.origin().unwrap())
    }

    /// The same for one of the world's brushes.
    pub fn move_brush(&mut self, number: usize, motion: DAffine3) -> Vec3 {
        let (world, mut members) = (&self.drawings[0], self.drawings[0].model.geometry.members.clone());
        let brushes = &mut Arc::make_mut(&mut members[0].entity).brushes;
        let count = brushes.len();
        let faces = &mut Arc::make_mut(&mut brushes[number % count]).faces;
        faces.iter_mut().for_each(|face| face.points = face.points.map(|point| motion.transform_point3(point)));
        let position = SPACE.position(faces[0].points[0]);
        let input = ModelInput { members, options: WORLD, previous: Some(world.model.clone()) };
        let models = hammerite_world::build(vec![input], &self.context, &mut Warnings::default()).unwrap();
        self.drawings[0] = Arc::new(world.after(&models[0], &self.context));
        position
    }
}
