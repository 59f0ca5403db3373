//! What the files of one set of paths share: the companions that lie beside them, and their readers' own state.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::Result;
use crate::ingest::files::{File, Progress, Stream};

/// A file that says something of the files beside or below it.
pub struct Companion {
    pub what: &'static str,
    pub sha256: String,
    parsed: Arc<dyn Any + Send + Sync>,
}

#[derive(Default)]
pub struct Neighbours {
    /// No companion is looked for above it.
    top: PathBuf,
    pub companions: BTreeMap<PathBuf, Companion>,
    shared: foldhash::HashMap<TypeId, Rc<dyn Any>>,
}

impl Neighbours {
    pub fn under(top: &Path) -> Self {
        Self { top: top.to_owned(), ..Self::default() }
    }

    pub(super) fn shared<T: Default + 'static>(&mut self) -> Rc<RefCell<T>> {
        let any = self.shared.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(RefCell::new(T::default())));
        Rc::clone(any).downcast().expect("it is stored under its own type")
    }

    pub(super) fn companion<T: Send + Sync + 'static>(
        &mut self,
        of: &File,
        (name, what): (&str, &'static str),
        parse: impl FnOnce(&str, &[u8]) -> Result<T>,
    ) -> Result<Option<Arc<T>>> {
        let folders = of.absolute.ancestors().zip(Path::new(&of.typed).ancestors()).skip(1);
        let mut paths = folders
            .take_while(|(folder, _)| folder.starts_with(&self.top))
            .map(|(folder, typed)| (folder.join(name), typed));
        let Some((path, typed_folder)) = paths.find(|(path, _)| path.is_file()) else { return Ok(None) };
        if !self.companions.contains_key(&path) {
            let (typed, unwatched) = (typed_folder.join(name).display().to_string(), Progress::default());
            let read = || {
                let mut stream = Stream::open(&path, &unwatched)?;
                let parsed = Arc::new(parse(&typed, &stream.read_whole()?)?);
                Ok(Companion { what, sha256: stream.sha256()?, parsed })
            };
            let companion = read().map_err(|error: crate::Error| error.in_file(&typed))?;
            self.companions.insert(path.clone(), companion);
        }
        Ok(Arc::clone(&self.companions[&path].parsed).downcast().ok())
    }
}
