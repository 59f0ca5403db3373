//! The spans of one trace, and the one among them that times it.

use indexmap::IndexMap;

use super::span::Span;

/// By span id, so that a batch that an exporter sent twice counts once. Each has the number of its file.
#[derive(Default)]
pub struct Trace(IndexMap<String, (Span, usize)>);

impl Trace {
    pub fn add(&mut self, span: Span, file: usize) {
        self.0.entry(span.id.clone()).or_insert((span, file));
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> + Clone {
        self.0.values().map(|(span, _)| span)
    }

    /// The file of one of its spans.
    pub fn file_of(&self, span: &Span) -> usize {
        self.0[&span.id].1
    }

    pub fn parent(&self, span: &Span) -> Option<&Span> {
        self.0.get(span.parent.as_ref()?).map(|(parent, _)| parent)
    }

    /// Whether a trace of the same id in another file is more of this one, and not one that reuses the id.
    pub fn goes_with(&self, other: &Self) -> bool {
        let has_root = self.spans().any(|span| span.parent.is_none());
        other.spans().all(|span| match self.0.get(&span.id) {
            Some((own, _)) => (own.start_ns, own.end_ns, &own.mode) == (span.start_ns, span.end_ns, &span.mode),
            None => span.parent.is_some() || !has_root,
        })
    }

    /// Returns whether the other held anything new.
    pub fn absorb(&mut self, other: Self) -> bool {
        let before = self.0.len();
        other.0.into_values().for_each(|(span, file)| self.add(span, file));
        self.0.len() > before
    }

    /// The span without a parent, or the server span whose caller was not read. It must hold any other such span.
    ///
    /// A run that is killed leaves children without their root, and none of them is the time of the request.
    pub fn outermost(&self) -> Option<&Span> {
        let mut tops = self.spans().filter(|span| self.parent(span).is_none());
        let top = tops.clone().max_by_key(|span| (span.parent.is_none(), span.duration_ns()))?;
        let is_rival = |other: &Span| {
            other.parent.is_none() == top.parent.is_none() && !(top.start_ns..=top.end_ns).contains(&other.start_ns)
        };
        let is_entry = top.is_entry.unwrap_or(self.0.len() > tops.clone().count());
        ((top.parent.is_none() || is_entry) && !tops.any(is_rival)).then_some(top)
    }

    /// What the outermost span says, or else the first that says anything.
    pub fn label<'t>(&'t self, root: &'t Span, of: fn(&Span) -> &Option<String>) -> Option<&'t str> {
        std::iter::once(root).chain(self.spans()).find_map(|span| of(span).as_deref())
    }
}
