//! What the files of one set of paths share: the companions that lie beside them, and their readers' own state.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::Result;
use crate::ingest::files::{File, Progress, Stream};
use crate::threads::lock;

/// A file that says something of the files beside or below it.
pub struct Companion {
    pub what: &'static str,
    pub sha256: String,
    parsed: Arc<dyn Any + Send + Sync>,
}

/// One value of each type, in which the readers of a format tell each other of their files.
#[derive(Default)]
pub struct Shared(foldhash::HashMap<TypeId, Box<dyn Any>>);

impl Shared {
    pub fn get<T: Default + 'static>(&mut self) -> &mut T {
        let any = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        any.downcast_mut().expect("it is stored under its own type")
    }
}

pub struct Neighbours {
    /// No companion is looked for above it.
    top: PathBuf,
    companions: Mutex<BTreeMap<PathBuf, Companion>>,
}

impl Neighbours {
    pub fn under(top: &Path) -> Self {
        Self { top: top.to_owned(), companions: Mutex::default() }
    }

    /// Those that some reader asked for.
    pub fn into_companions(self) -> BTreeMap<PathBuf, Companion> {
        std::mem::take(&mut lock(&self.companions))
    }

    pub(super) fn companion<T: Send + Sync + 'static>(
        &self,
        of: &File,
        (name, what): (&str, &'static str),
        parse: impl FnOnce(&str, &[u8]) -> Result<T>,
    ) -> Result<Option<Arc<T>>> {
        let folders = of.absolute.ancestors().zip(Path::new(&of.typed).ancestors()).skip(1);
        let mut paths = folders
            .take_while(|(folder, _)| folder.starts_with(&self.top))
            .map(|(folder, typed)| (folder.join(name), typed));
        let Some((path, typed_folder)) = paths.find(|(path, _)| path.is_file()) else { return Ok(None) };
        let mut companions = lock(&self.companions);
        if !companions.contains_key(&path) {
            let (typed, unwatched) = (typed_folder.join(name).display().to_string(), Progress::default());
            let read = || {
                let mut stream = Stream::open(&path, &unwatched)?;
                let parsed = Arc::new(parse(&typed, &stream.read_whole()?)?);
                Ok(Companion { what, sha256: stream.sha256()?, parsed })
            };
            let companion = read().map_err(|error: crate::Error| error.in_file(&typed))?;
            companions.insert(path.clone(), companion);
        }
        Ok(Arc::clone(&companions[&path].parsed).downcast().ok())
    }
}
