//! What a map says of how it is drawn, beyond its faces' textures: each entity's look, the decals, the fog and the sky.

mod decals;
mod environments;
mod sky_and_fog;

use std::rc::Rc;

use self::decals::Decals;
use self::sky_and_fog::SkyAndFog;
use super::{Builder, Light, Nodes, mesh_style};
use crate::engine::convert::text_of;
use crate::entity::Host;
use crate::materials::Style;

pub struct Looks {
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    pub(super) decals: Rc<Decals>,
    pub sky_and_fog: Rc<SkyAndFog>,
}

impl Looks {
    pub(super) fn new(nodes: Rc<Nodes>, builder: Rc<Builder>, light: Rc<Light>) -> Self {
        let decals = Decals::new(nodes.clone(), builder.clone(), light);
        let sky_and_fog = SkyAndFog::new(nodes.context.clone(), builder.clone());
        Self { nodes, builder, decals, sky_and_fog }
    }

    /// Call this before any mesh of a plan is made.
    pub(super) fn follow_worldspawn(&self, atmosphere: hammerite_world::Atmosphere) {
        let has_other_liquids = self.builder.library.borrow_mut().set_liquid_opacities(atmosphere.liquids);
        let has_other_sky = self.sky_and_fog.follow_worldspawn(atmosphere.fog);
        if has_other_liquids || has_other_sky {
            for host in self.nodes.hosts() {
                mesh_style::restyle_body(&host, &self.builder.library, host.style.get());
            }
        }
    }

    /// Returns the style that the entity's keys ask for.
    fn read_keys(&self, host: &Host) -> Style {
        let look = host.entity_type().zip(host.entity()).map(|(entity_type, entity)| {
            let data = entity.bind().data();
            let overrides = host.overrides().into_iter().filter_map(|(key, value)| Some((key, text_of(&value)?)));
            entity_type.look(&data, &overrides.collect::<Vec<_>>(), self.nodes.context.rules)
        });
        Style { look: look.unwrap_or_default(), ..host.style.get() }
    }

    pub(super) fn restyle(&self, host: &Host, style: Style) {
        let former = host.style.replace(style);
        if former != style {
            mesh_style::restyle_body(host, &self.builder.library, former);
        }
    }

    /// Called when a node has been made, and when a property has changed that its look may depend on.
    pub(super) fn update(&self, host: &Host) {
        self.restyle(host, self.read_keys(host));
        let look = host.style.get().look;
        host.restyle_other_meshes(&|material| self.builder.library.borrow_mut().with_look(material, look));
        if let Some(id) = host.built_id().filter(|_| host.entity_type().is_some_and(|it| it.definition.is_decal)) {
            self.decals.note(id);
        }
    }
}
