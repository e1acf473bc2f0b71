//! The line that a piece leaves. It keeps to the right, so that a way back lies beside the way out.

/// The outlines of one piece's hops.
#[derive(Default)]
pub(super) struct Trail {
    steps: String,
    leaps: String,
    heads: String,
    /// Where the last step ended, if the last hop was one.
    end: Option<(i64, i64)>,
}

impl Trail {
    /// Adds a hop between the middles of two cells. One that is not a plain step is dotted.
    pub fn extend(&mut self, from: (i64, i64), to: (i64, i64), is_plain: bool) {
        let (across, down) = ((to.0 - from.0) as f64, (to.1 - from.1) as f64);
        let length = across.hypot(down);
        let point = |along: f64, aside: f64| {
            let (x, y) = (
                (across * along - down * aside) / length,
                (down * along + across * aside) / length,
            );
            format!("{:.1} {:.1}", from.0 as f64 + x, from.1 as f64 + y)
        };
        let (first, last, middle) = (point(5.0, 4.0), point(length - 5.0, 4.0), length / 2.0);
        if is_plain {
            self.steps += &format!(
                "{}{first}L{last}",
                if self.end == Some(from) { 'L' } else { 'M' }
            );
        } else {
            self.leaps += &format!("M{first}L{last}");
        }
        self.heads += &format!(
            "M{}L{}L{}",
            point(middle - 3.0, 1.0),
            point(middle + 1.0, 4.0),
            point(middle - 3.0, 7.0)
        );
        self.end = is_plain.then_some(to);
    }

    pub fn draw(&self, colour: &str) -> String {
        let Self {
            steps,
            leaps,
            heads,
            ..
        } = self;
        format!(
            "<g fill=\"none\" stroke=\"{colour}\" stroke-width=\"2.5\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
             opacity=\".7\"><path d=\"{steps}{heads}\"/><path d=\"{leaps}\" stroke-dasharray=\".1 6\"/></g>"
        )
    }
}
