//! `report build`.

use std::path::PathBuf;

use super::{StudyArgs, console, output};
use crate::analysis::{Options, Summary, summarise};
use crate::phrase::plain;
use crate::render::{self, Request, Templates, terminal};
use crate::{Result, claims};

/// Write the report: index.html, report.md, charts/ and summary.json
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  report build results/
  report build groq.json anyscale.json -o site --png --open
  vegeta encode results.bin | report build -")]
pub struct Build {
    #[command(flatten)]
    study: StudyArgs,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "reports")]
    output: PathBuf,
    /// Also draw the charts as PNG, and link report.md to those, for sites that refuse SVG
    #[arg(long)]
    png: bool,
    /// A folder of templates, each of which replaces the built-in one of its name
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
}

impl Build {
    pub fn run(self) -> Result<u8> {
        let templates = Templates::load(self.templates.as_deref())?;
        let screen = self.study.with_study(|study| {
            let study = study.redacted();
            let claims = claims::judge_configured(&study)?;
            let summary = summarise(&study, Options::default())?;
            let request =
                Request { templates: &templates, png: self.png, command: &study.publishable(&self.command(&summary)) };
            output::publish(&self.output, &render::report(&summary, &claims, &request)?)?;
            let renamed = study.modes().into_iter().filter(|mode| study.shown(mode.name) != study.raw(mode.name));
            if let Some(mode) = renamed.map(|mode| study.shown(mode.name)).next() {
                let advice = "list a host or a whole name under `keep` in report.toml to show it";
                console::complain("note", &format!("redaction changed the names of modes, such as `{mode}`; {advice}"));
            }
            Ok(terminal::build(&summary, &claims))
        })?;
        let page = self.output.join("index.html");
        console::print(&format!("{screen}\nWrote {}\n", plain(&page.display().to_string())))?;
        if let Some(Err(cause)) = self.open.then(|| open::that_detached(&page)) {
            console::complain("warning", &format!("no browser could be opened: {cause}"));
        }
        Ok(0)
    }

    /// The command as it would be typed in the study's folder, so that a report holds no path of this machine.
    fn command(&self, summary: &Summary) -> String {
        const MOST_FILES: usize = 6;
        let mut words = vec!["report build".to_owned()];
        match &self.study.paths[..] {
            [folder] if folder.is_dir() => words.push(".".to_owned()),
            _ if summary.inputs.len() > MOST_FILES => words.push("FILES".to_owned()),
            _ => words.extend(summary.inputs.iter().map(|input| input.path.clone())),
        }
        for (option, path) in [("--config", &self.study.config), ("--templates", &self.templates)] {
            words.extend(
                path.as_ref().and_then(|path| path.file_name()).map(|name| format!("{option} {}", name.display())),
            );
        }
        words.extend(self.png.then(|| "--png".to_owned()));
        words.join(" ")
    }
}
