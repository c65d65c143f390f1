//! A sky of six images, as an environment's sky and as the material of sky faces.

use godot::classes::sky::RadianceSize;
use godot::classes::{Material, ShaderMaterial, Sky, Texture2D};
use godot::prelude::*;
use hammerite_map::files::Finder;
use hammerite_map::texture::{self, Picture, SKY_SIDES};
use hammerite_map::{Budget, Cost, Entity, Message, Warnings};
use hammerite_world::SkyName;

use super::images::{self, Job, Treatment};
use super::{MaterialLibrary, paint};
use crate::engine::scheduler::Scheduler;

const SHARED_CODE: &str = include_str!("skybox.gdshaderinc");
const SKY_CODE: [&str; 2] = ["shader_type sky;\n", "void sky() { COLOR = skybox(EYEDIR); }"];
const FACE_CODE: [&str; 2] = [
    "shader_type spatial;\nrender_mode unshaded, fog_disabled;\nuniform vec4 fog : source_color = vec4(0.0);\n",
    "void fragment() {
	vec3 direction = (INV_VIEW_MATRIX * vec4(VERTEX, 0.0)).xyz * mat3(MODEL_MATRIX);
	ALBEDO = mix(skybox(direction), fog.rgb, fog.a);
}",
];

#[derive(Clone, PartialEq)]
pub struct Skybox {
    pub sky: Gd<Sky>,
    pub(super) face_material: Gd<Material>,
}

impl Skybox {
    /// `sides` are in the order of [`SKY_SIDES`].
    fn new(sides: &[Option<Gd<Texture2D>>]) -> Self {
        let first_side = sides.iter().take(4).flatten().next();
        let aspect = first_side.map_or(1.0, |side| side.get_size().aspect().max(1.0));
        let [of_sky, of_faces] = [SKY_CODE, FACE_CODE].map(|[head, tail]| {
            let mut material = ShaderMaterial::new_gd();
            material.set_shader(&paint::shader(&[head, SHARED_CODE, tail].concat()));
            material.set_shader_parameter("side_aspect", &aspect.to_variant());
            for (name, side) in SKY_SIDES.into_iter().zip(sides) {
                material.set_shader_parameter(name, &side.to_variant());
            }
            material
        });
        let mut sky = Sky::new_gd();
        sky.set_material(&of_sky);
        sky.set_radiance_size(RadianceSize::SIZE_64);
        Self { sky, face_material: of_faces.upcast() }
    }
}

impl MaterialLibrary {
    pub fn skybox(&self) -> Option<&Skybox> {
        self.skybox.as_ref()
    }

    pub fn has_looked_for_sky(&self, name: Option<&SkyName>) -> bool {
        self.sky_name.as_ref() == name
    }

    /// Loads the sky that `world` names, in place of the present one.
    pub async fn find_sky(
        &mut self,
        (name, world): (Option<SkyName>, &Entity),
        mut finder: Finder<'static>,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        (self.sky_name, self.skybox) = (None, None);
        let Some(name) = name else { return Ok(()) };
        let (options, stem) = (self.options.search.clone(), name.name.clone());
        finder.budget = budget.clone();
        let search = move || {
            let mut warnings = Warnings::default();
            let paths = texture::find_sky(&mut finder, &options, &stem, &mut warnings);
            finder.refusal.map_or(Ok((paths, finder.budget, warnings)), Err)
        };
        let (paths, spent, own_warnings) = scheduler.work(search).await?;
        warnings.append(own_warnings);
        *budget = spent;
        let job = |path: &String| Job { picture: Picture::File(path.clone()), treatment: Treatment::Plain };
        let jobs: Vec<Job> = paths.iter().flatten().map(job).collect();
        budget.add(Cost::Textures, jobs.len()).map_err(|text| world.message(world.line, text))?;
        images::count_pixels(&jobs, budget, scheduler).await?;
        let mut loaded = images::load(jobs, false, &self.pixels, scheduler, |it| warnings.push(it)).await.into_iter();
        let sides = paths.map(|path| Some(path.and_then(|_| loaded.next())??.texture));

        let has_any = sides.iter().any(Option::is_some);
        // Many skies have no bottom.
        let missing = SKY_SIDES.into_iter().zip(&sides).find(|(side, image)| image.is_none() && *side != "dn");
        if let Some((side, _)) = missing.filter(|_| has_any || !name.is_default) {
            let image = Message::quote(&format!("{}{side}", name.name));
            warnings.push(world.message(world.line, format!("the sky's image {image} is missing")));
        }
        (self.sky_name, self.skybox) = (Some(name), has_any.then(|| Skybox::new(&sides)));
        Ok(())
    }
}
