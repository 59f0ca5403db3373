//! Says what kind of machine this is, and never which one or whose.

/// As in "Linux x86_64, AMD EPYC 7B13, 8 cores".
pub fn this_machine() -> String {
    let system = rustix::system::uname();
    let kind = format!("{} {}", system.sysname().to_string_lossy(), system.machine().to_string_lossy());
    let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1));
    let model = model.map(|name| Vec::from_iter(name.split_whitespace()).join(" "));
    let cores = std::thread::available_parallelism().ok().map(|cores| crate::phrase::counted(cores, "core"));
    Vec::from_iter([Some(kind), model, cores].into_iter().flatten()).join(", ")
}
