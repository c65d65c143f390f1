use hammerite_map::{
    Brush, Comments, Connection, Dialect, Displacement, Document, Entity, Face, Group, Patch, Projection, Properties,
    State,
};

use super::{COMMENTS, GROUP_KINDS};
use crate::{Fields, Node};

/// Leaves out the fields that are `None`.
fn fields<const N: usize>(all: [(&str, Option<Node>); N]) -> Fields {
    all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn list<T>(items: &[T], write: impl Fn(&T) -> Node) -> Option<Node> {
    (!items.is_empty()).then(|| Node::List(items.iter().map(write).collect()))
}

fn word<T: PartialEq>(words: &[(&str, T)], value: T) -> Option<Node> {
    words.iter().find(|(_, meaning)| *meaning == value).map(|&(word, _)| word.into())
}

fn state(state: State) -> Fields {
    let flag = |on: bool| on.then_some(Node::Bool(true));
    fields([("group", state.group.map(Node::Int)), ("omit", flag(state.omit)), ("hidden", flag(state.hidden))])
}

fn comments(comments: &Comments) -> Fields {
    fields([(COMMENTS, comments.text().map(Node::from))])
}

fn keys(properties: &Properties) -> Option<Node> {
    list(&properties.iter().collect::<Vec<_>>(), |&(key, text)| Node::List(vec![key.into(), text.into()]))
}

fn group(group: &Group) -> Node {
    let head = [
        ("id", Some(Node::Int(group.id))),
        ("type", word(&GROUP_KINDS, group.kind)),
        ("name", Some((&group.name).into())),
    ];
    Node::Table(
        [fields(head), state(group.state), comments(&group.comments), fields([("keys", keys(&group.properties))])]
            .concat(),
    )
}

/// Writes a map without its entities, each of which is a separate record.
pub fn map(document: &Document) -> Fields {
    fields([
        ("dialect", word(&Dialect::NAMES, document.dialect)),
        ("game", document.game.as_ref().map(Node::from)),
        ("game_rules", document.detected_rules.map(|rules| Node::from(rules.name()))),
        ("groups", list(&document.groups, group)),
    ])
}

/// Writes a map with its entities inline. Use it when nothing else refers to them.
pub fn whole(document: &Document) -> Fields {
    let mut all = map(document);
    all.extend(fields([("entities", list(&document.entities, |it| Node::Table(entity(it))))]));
    all
}

pub fn entity(entity: &Entity) -> Fields {
    let mut all = fields([("keys", keys(&entity.properties))]);
    all.extend(state(entity.state));
    all.extend(comments(&entity.comments));
    all.extend(fields([
        ("connections", list(&entity.connections, connection)),
        ("brushes", list(&entity.brushes, |it| Node::Table(brush(it)))),
        ("patches", list(&entity.patches, |it| Node::Table(patch(it)))),
    ]));
    all
}

pub fn connection(connection: &Connection) -> Node {
    let names = [&connection.output, &connection.target, &connection.input, &connection.parameter].map(Node::from);
    Node::List(names.into_iter().chain([Node::number(connection.delay), Node::Int(connection.times)]).collect())
}

pub fn brush(brush: &Brush) -> Fields {
    let mut all = state(brush.state);
    all.extend(comments(&brush.comments));
    all.push(("faces".to_owned(), Node::List(brush.faces.iter().map(face).collect())));
    all
}

fn face(face: &Face) -> Node {
    let projection = match face.projection {
        Projection::Standard { offset, rotation, scale } => vec![offset.x, offset.y, rotation, scale.x, scale.y],
        Projection::Valve { axes: [u, v], offset, rotation, scale } => {
            vec![u.x, u.y, u.z, offset.x, v.x, v.y, v.z, offset.y, rotation, scale.x, scale.y]
        }
        Projection::Repeats(mapping) => [mapping.u.to_array(), mapping.v.to_array()].concat(),
    };
    let points = Node::numbers(face.points.iter().flat_map(|point| point.to_array()));
    let mut row = vec![(*face.texture).into(), points, Node::numbers(projection)];
    row.extend(face.flags.map(|flags| {
        let colour = flags.colour.into_iter().flatten().map(f64::from);
        Node::numbers([flags.contents.into(), flags.surface.into(), flags.value.into()].into_iter().chain(colour))
    }));
    let extras = fields([
        ("smoothing_groups", (face.smoothing_groups != 0).then(|| Node::Int(face.smoothing_groups.into()))),
        (
            "lightmap_scale",
            (face.lightmap_scale != Face::DEFAULT_LIGHTMAP_SCALE).then(|| Node::Int(face.lightmap_scale.into())),
        ),
        ("hexen2_number", face.hexen2_number.map(|number| Node::number(number.into()))),
        ("displacement", face.displacement.as_deref().map(displacement)),
    ]);
    row.extend((!extras.is_empty()).then_some(Node::Table(extras)));
    Node::List(row)
}

fn displacement(it: &Displacement) -> Node {
    Node::Table(fields([
        ("power", Some(Node::Int(it.power.into()))),
        ("start", Some(Node::numbers(it.start.to_array()))),
        ("elevation", Some(Node::number(it.elevation))),
        ("offsets", Some(Node::numbers(it.offsets.iter().flat_map(|offset| offset.to_array())))),
        ("alphas", Some(Node::numbers(it.alphas.iter().copied()))),
    ]))
}

pub fn patch(patch: &Patch) -> Fields {
    let mut all = state(patch.state);
    all.extend(comments(&patch.comments));
    all.extend(fields([
        ("texture", Some((*patch.texture).into())),
        ("size", Some(Node::numbers(patch.size.map(|side| side as f64)))),
        ("subdivisions", patch.subdivisions.map(|steps| Node::numbers(steps.map(f64::from)))),
        ("points", list(&patch.points, |at| Node::numbers(at.position.to_array().into_iter().chain(at.uv.to_array())))),
    ]));
    all
}
