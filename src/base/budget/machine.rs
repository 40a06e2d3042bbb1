//! How much memory this process may have. Only Linux is asked.

use std::path::Path;

/// The least of the machine's memory, the limits of the process's control groups and its spare address space.
pub(super) fn memory() -> Option<u64> {
    cfg!(target_os = "linux").then(|| least_limit(|path| std::fs::read_to_string(path).ok())).flatten()
}

fn least_limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    // The word after `label` at the start of a line, if it is a number. "max" and "unlimited" are not.
    let number = |path: &Path, label: &str| -> Option<u64> {
        read(path)?.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
    };
    let kibibytes =
        |path: &str, label: &str| number(path.as_ref(), label).map(|size| size.saturating_mul(1024));
    let spare = |limit: &str, taken: &str| {
        let limit = number("/proc/self/limits".as_ref(), limit)?;
        Some(limit.saturating_sub(kibibytes("/proc/self/status", taken).unwrap_or(0)))
    };
    let mut limits = vec![
        kibibytes("/proc/meminfo", "MemTotal:"),
        spare("Max address space", "VmSize:"),
        spare("Max data size", "VmData:"),
    ];

    // A line is `number:controllers:path`, and version 2 names no controller. Every group along the path binds. In a
    // container the mounted tree may start further down, and its root is then the container's own group.
    let groups = read("/proc/self/cgroup".as_ref()).unwrap_or_else(|| "0::/\n1:memory:/".into());
    for (controllers, path) in groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':')) {
        let (mount, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => continue,
        };
        let along = Path::new(path.trim_start_matches('/')).ancestors();
        limits.extend(along.map(|group| number(&Path::new(mount).join(group).join(file), "")));
    }
    limits.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_among(files: &[(&str, &str)]) -> Option<u64> {
        let machine = [("/proc/meminfo", "MemTotal:  1000000 kB\nMemFree:  5 kB\n")];
        let file = |path: &Path| files.iter().chain(&machine).find(|file| path == Path::new(file.0));
        least_limit(|path| file(path).map(|file| file.1.into()))
    }

    #[test]
    fn every_group_along_the_path_binds() {
        assert_eq!(limit_among(&[]), Some(1_024_000_000));
        let version_2 = [
            ("/proc/self/cgroup", "0::/slurm/job:7/step\n"),
            ("/sys/fs/cgroup/slurm/job:7/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/slurm/job:7/memory.max", "5000\n"),
            ("/sys/fs/cgroup/slurm/memory.max", "9000\n"),
            ("/sys/fs/cgroup/other/memory.max", "10\n"),
        ];
        assert_eq!(limit_among(&version_2), Some(5000));
        let version_1_in_a_container = [
            ("/proc/self/cgroup", "5:cpu:/other\n4:blkio,memory:/docker/abc\n0::/\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("/sys/fs/cgroup/memory/other/memory.limit_in_bytes", "10\n"),
        ];
        assert_eq!(limit_among(&version_1_in_a_container), Some(7000));
    }

    #[test]
    fn address_space_counts_as_far_as_it_is_spare() {
        let status = ("/proc/self/status", "VmPeak:\t  90 kB\nVmSize:\t  10 kB\n");
        let limits = |soft| [status, ("/proc/self/limits", soft)];
        assert_eq!(limit_among(&limits("Max address space   60240   unlimited   bytes\n")), Some(50_000));
        assert_eq!(
            limit_among(&limits("Max address space   unlimited   unlimited   bytes\n")),
            Some(1_024_000_000)
        );
    }
}
