//! `package`: this build as an archive that plays anywhere.

use std::{error::Error, fs, io::BufWriter, path::PathBuf};

use app::{Kit, Library, Origin};
use clap::Args;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::{cache::megabytes, output::Output};

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// The folder to write the archive in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The dependencies' licences, as one text [default: this release's own]
    #[arg(long, value_name = "FILE")]
    notices: Option<PathBuf>,
}

impl Flags {
    pub(crate) fn run(self, library: &Library, output: Output) -> Result<(), Box<dyn Error>> {
        if !matches!(library.origin, Origin::Baked(_) | Origin::Packaged(_)) {
            return Err("give --content the folder that `bake --out` has written".into());
        }
        let mut kit = Kit::of(library, None).ok_or("the binaries must have their usual names")?;
        if let Some(notices) = self.notices {
            let found = notices.canonicalize().ok().filter(|it| it.is_file());
            kit.notices = found.ok_or_else(|| format!("there is no file {}", notices.display()))?;
        }
        let archive = self.out.join(format!("{}.tar.gz", kit.name()));
        let write = || {
            fs::create_dir_all(&self.out)?;
            let draft = NamedTempFile::with_prefix_in(".", &self.out)?.into_temp_path();
            // Made afresh, since a temporary file is for its owner alone.
            fs::remove_file(&draft)?;
            kit.write_release(BufWriter::new(fs::File::create_new(&draft)?))?;
            draft.persist(&archive)?;
            archive.metadata()
        };
        let bytes =
            write().map_err(|cause| format!("cannot write {}: {cause}", archive.display()))?.len();
        let result = json!({ "archive": archive.to_string_lossy(), "bytes": bytes });
        Ok(output
            .print(&result, format_args!("Wrote {}, {}.", archive.display(), megabytes(bytes)))?)
    }
}
