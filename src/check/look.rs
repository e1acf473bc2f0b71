//! The colours and shapes that tiles and pieces may name.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, either, nearest, quoted};
use crate::rules::{Look, SHAPES};
use crate::syntax::tree::{Name, Traits};

/// The named colours of CSS.
const COLOURS: &str = "\
    aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet brown burlywood \
    cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan darkblue darkcyan darkgoldenrod \
    darkgray darkgreen darkgrey darkkhaki darkmagenta darkolivegreen darkorange darkorchid darkred darksalmon \
    darkseagreen darkslateblue darkslategray darkslategrey darkturquoise darkviolet deeppink deepskyblue dimgray \
    dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro ghostwhite gold goldenrod gray green \
    greenyellow grey honeydew hotpink indianred indigo ivory khaki lavender lavenderblush lawngreen lemonchiffon \
    lightblue lightcoral lightcyan lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon \
    lightseagreen lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen magenta \
    maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen \
    mediumturquoise mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite navy oldlace olive \
    olivedrab orange orangered orchid palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru \
    pink plum powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown seagreen \
    seashell sienna silver skyblue slateblue slategray slategrey snow springgreen steelblue tan teal thistle tomato \
    transparent turquoise violet wheat white whitesmoke yellow yellowgreen";

impl Checker<'_> {
    pub(super) fn look(&mut self, traits: &Traits) -> Look {
        let is_colour = |text: &str| match text.strip_prefix('#') {
            Some(digits) => {
                matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
            }
            None => COLOURS.split(' ').any(|known| known == text),
        };
        let mut refuse = |name: &Name, sort: &str, help: String, near| {
            let error = Diagnostic::new(
                Code::BadLiteral,
                format!("{} is not a {sort}", quoted(&name.text)),
            );
            let inside = name.span.part(1, name.span.range().len() - 2);
            self.report(
                error
                    .label(name.span, format!("expected a {sort}"))
                    .help(help)
                    .suggest(inside, near),
            );
        };
        if let Some(color) = traits
            .color
            .as_ref()
            .filter(|color| !is_colour(&color.text))
        {
            let help = "write a CSS colour name such as \"teal\", or \"#1a7f8e\"".into();
            refuse(
                color,
                "colour",
                help,
                nearest(&color.text, COLOURS.split(' ')),
            );
        }
        if let Some(shape) = traits
            .shape
            .as_ref()
            .filter(|shape| !SHAPES.contains(&shape.text.as_str()))
        {
            let shapes: Vec<String> = SHAPES.iter().map(|shape| format!("\"{shape}\"")).collect();
            refuse(
                shape,
                "shape",
                format!("choose {}", either(&shapes)),
                nearest(&shape.text, SHAPES.iter().copied()),
            );
        }
        let text = |name: &Option<Name>| name.as_ref().map(|name| name.text.clone());
        Look {
            color: text(&traits.color),
            shape: text(&traits.shape),
        }
    }
}
