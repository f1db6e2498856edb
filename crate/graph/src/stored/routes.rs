//! The section with the routes.

use crate::columns::{Decoder, Encoder};
use crate::{Route, Tail};

const TAILS: [Tail; 3] = [Tail::Fixed, Tail::Optional, Tail::Rest];

pub(super) fn encode(routes: &[Route]) -> Vec<u8> {
    let mut section = Encoder::default();
    let names = Vec::from_iter(routes.iter().map(|route| route.names.join(",")));
    let named = routes.iter().zip(&names);
    section.texts(named.flat_map(|(r, names)| [&*r.method, &*r.path, &*r.framework, &**names]));
    let handler = |route: &Route| route.handler.map_or(0, |id| id + 1);
    section.column(routes.iter().flat_map(|r| [r.tail as u32, r.file, r.line, handler(r)]));
    section.0
}

pub(super) fn decode(bytes: &[u8]) -> Vec<Route> {
    let mut section = Decoder(bytes);
    let (texts, numbers) = (section.texts(), section.column());
    let route = |(numbers, at): (&[u32], u32)| {
        let [method, path, framework] = [0, 1, 2].map(|text| texts.get(4 * at + text).to_owned());
        let names = texts.get(4 * at + 3).split_terminator(',').map(str::to_owned).collect();
        let (tail, file, line) = (TAILS[numbers[0] as usize], numbers[1], numbers[2]);
        Route {
            method,
            path,
            tail,
            framework,
            names,
            file,
            line,
            handler: numbers[3].checked_sub(1),
        }
    };
    numbers.chunks_exact(4).zip(0..).map(route).collect()
}
