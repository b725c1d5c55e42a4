//! The rules for the properties of each stage.

use super::{Verdict, require};
use crate::node::Node;
use crate::signature::{Semantic, Side};
use crate::{Domain, Entry, Stage, Stages, State, WaveSize};

const MOST_PAYLOAD_BYTES: u32 = 16 << 10;

/// `model` is the N of shader model 6.N.
pub fn check_entry(entry: &Entry, model: u32) -> Verdict {
    let stage = entry.stage;
    require!(
        model >= stage.since(),
        "{} shaders need shader model 6.{}, not 6.{model}",
        stage.name(),
        stage.since()
    );
    check_threads(entry)?;
    entry.wave_size.map_or(Ok(()), |size| check_wave_size(size, stage, model))?;
    let is_mesh_stage = matches!(stage, Stage::Mesh | Stage::Amplification);
    require!(
        !is_mesh_stage || entry.payload_bytes <= MOST_PAYLOAD_BYTES,
        "a payload has at most {MOST_PAYLOAD_BYTES} bytes"
    );
    let scalars =
        |side| entry.signatures[side].iter().map(|it| it.rows() * it.columns).sum::<u32>();
    match (stage, &entry.state) {
        (
            Stage::Geometry,
            &State::Geometry { primitive, most_vertices, streams, topology, instances },
        ) => {
            // A shader that reads no vertex may leave it open.
            require!(
                primitive == 0 || entry.input_vertices() != Some(0),
                "DXIL has no input primitive {primitive}"
            );
            require!(
                (1..=32).contains(&instances),
                "a geometry shader has 1 to 32 instances, not {instances}"
            );
            require!(
                [1, 3, 5].contains(&topology),
                "a geometry shader emits points, line strips or triangle strips"
            );
            require!((1..16).contains(&streams), "a geometry shader has one to four streams");
            let has_later_streams = entry.signatures[Side::Output].iter().any(|it| it.stream != 0);
            require!(topology == 1 || !has_later_streams, "only points can go to several streams");
            require!(
                most_vertices.saturating_mul(scalars(Side::Output).max(1)) <= 1024,
                "a geometry shader emits at most 1024 scalars"
            );
        }
        (
            Stage::Hull,
            &State::Hull { inputs, outputs, domain, partitioning, primitive, most_factor },
        ) => {
            require!(
                inputs <= 32 && (1..=32).contains(&outputs),
                "a patch has at most 32 control points, and a hull shader gives at least one"
            );
            require!(
                inputs > 0 || entry.signatures[Side::Input].is_empty(),
                "a hull shader with inputs needs control points"
            );
            require!(
                (1..=4).contains(&partitioning),
                "the tessellator has no partitioning {partitioning}"
            );
            let primitives: &[u32] = if domain == Domain::Isoline { &[1, 2] } else { &[1, 3, 4] };
            require!(
                primitives.contains(&primitive),
                "the tessellator cannot make primitives of kind {primitive} in this domain"
            );
            require!(
                (1.0..=64.0).contains(&most_factor),
                "the greatest tessellation factor is from 1 to 64"
            );
            check_factors(entry, domain)?;
        }
        (Stage::Domain, &State::Domain { inputs, domain }) => {
            require!(inputs <= 32, "a patch has at most 32 control points");
            check_factors(entry, domain)?;
        }
        (Stage::Mesh, &State::Mesh { most_vertices, most_primitives, topology }) => {
            require!(
                most_vertices.max(most_primitives) <= 256,
                "a mesh has at most 256 vertices and 256 primitives"
            );
            require!(topology <= 2, "a mesh is made of lines or triangles");
            let rows =
                entry.signatures.rows(Side::Output, 0) + entry.signatures.rows(Side::Patch, 0);
            require!(
                rows <= 32,
                "the two signatures of a mesh shader have at most 32 rows together"
            );
            let bytes = 4
                * (scalars(Side::Output) * most_vertices.next_multiple_of(32)
                    + scalars(Side::Patch) * most_primitives.next_multiple_of(32));
            require!(
                bytes <= 32 << 10 && bytes + entry.payload_bytes <= 47 << 10,
                "a mesh takes at most 32 KiB, and 47 KiB with its payload"
            );
        }
        (Stage::Node, State::Node(node)) => check_node(node)?,
        (Stage::Geometry | Stage::Hull | Stage::Domain | Stage::Mesh | Stage::Node, _) => {
            return Err(format!(
                "a {} shader needs the properties of its stage in `!dx.entryPoints`",
                stage.name()
            ));
        }
        (_, state) => require!(
            matches!(state, State::None),
            "a {} shader cannot have the properties of another stage",
            stage.name()
        ),
    }
    Ok(())
}

fn check_threads(entry: &Entry) -> Verdict {
    let [x, y, z] = entry.threads;
    let (most, deepest) = match entry.stage {
        Stage::Mesh | Stage::Amplification => (128, 128),
        _ => (1024, 64),
    };
    require!(
        !Stages::WITH_GROUPS.has(entry.stage)
            || (z <= deepest && (1..=most).contains(&x.saturating_mul(y).saturating_mul(z))),
        "a thread group cannot be {x} by {y} by {z} threads: it has 1 to {most}, with Z at most {deepest}"
    );
    Ok(())
}

fn check_wave_size(
    WaveSize { min, max, preferred }: WaveSize,
    stage: Stage,
    model: u32,
) -> Verdict {
    let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    let is_preference = preferred == 0 || (is_size(preferred) && (min..=max).contains(&preferred));
    require!(
        is_size(min) && (max == 0 || (is_size(max) && max >= min)) && is_preference,
        "the wave size {min},{max},{preferred} is invalid: the least, most and preferred size are powers of two from 4 to 128, or 0"
    );
    let needed = if max == 0 { 6 } else { 8 };
    require!(model >= needed, "this wave size needs shader model 6.{needed}, not 6.{model}");
    require!(
        matches!(stage, Stage::Compute | Stage::Node),
        "only compute and node shaders have a wave size"
    );
    Ok(())
}

fn check_factors(entry: &Entry, domain: Domain) -> Verdict {
    let rows = match domain {
        Domain::Isoline => [2, 0],
        Domain::Triangle => [3, 1],
        Domain::Quad => [4, 2],
    };
    for (semantic, rows) in [Semantic::TessFactor, Semantic::InsideTessFactor].into_iter().zip(rows)
    {
        let element = entry.signatures[Side::Patch].iter().find(|it| it.semantic == semantic);
        let is_optional = rows == 0 || entry.stage == Stage::Domain;
        require!(
            element.map_or(is_optional, |it| it.rows() == rows && it.columns == 1),
            "this domain needs {rows} rows of one column of SV_{semantic:?}"
        );
    }
    Ok(())
}

fn check_node(node: &Node) -> Verdict {
    require!(node.inputs.len() <= 1, "a node has at most one input");
    require!(
        node.inputs.iter().all(|input| input.suits(node.launch)),
        "a node's kind of input record must be that of its launch"
    );
    Ok(())
}
