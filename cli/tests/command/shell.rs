//! Help and completions.

use crate::Folder;

/// The subcommands that the help of `parent` lists.
fn subcommands(folder: &Folder, parent: &str) -> Vec<String> {
    let help = folder.output(&format!("{parent} --help"));
    let list =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    list.filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .map(Into::into)
        .collect()
}

#[test]
fn the_help_of_every_subcommand_has_an_example() {
    let folder = Folder::new();
    let mut names = subcommands(&folder, "");
    assert!(names.len() >= 8);
    while let Some(name) = names.pop() {
        let help = folder.output(&format!("{name} --help"));
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("sparselife {name}")), "{name}");
        names.extend(subcommands(&folder, &name).iter().map(|inner| format!("{name} {inner}")));
    }
}

/// What `shell` offers for the last word of `line`, by `script`, in a folder with a pattern file.
#[cfg(unix)]
fn offers(shell: &str, script: &str, line: &str) -> String {
    let folder = Folder::new();
    folder.write("my-soup.rle", "o!");
    crate::stdout(&folder.script(shell, script).env("LINE", line).assert().success())
}

#[cfg(unix)]
fn assert_completes(shell: &str, script: &str) {
    for (line, word) in [
        ("sparselife conv", "convert"),
        ("sparselife run --time", "--time-limit"),
        ("sparselife run glider --engine hash", "hashlife"),
        ("sparselife run gosper-", "gosper-gun"),
        ("sparselife run -n 5 --json --rule=B3/S23:T40,40 gosper-", "gosper-gun"),
        ("sparselife view --paused gosper-", "gosper-gun"),
        ("sparselife analyze glider acorn gosper-", "gosper-gun"),
        ("sparselife combine --op xor glider gosper-", "gosper-gun"),
        ("sparselife find gosper-", "gosper-gun"),
        ("sparselife find glider gosper-", "gosper-gun"),
        ("sparselife mapreduce split --block 64 gosper-", "gosper-gun"),
        ("sparselife convert my-s", "my-soup.rle"),
    ] {
        let offered = offers(shell, script, line);
        assert!(offered.contains(word), "{shell}: {line}: {offered}");
    }
    for line in ["sparselife run -o gosper-", "sparselife soup gosper-"] {
        assert!(!offers(shell, script, line).contains("gosper-gun"), "{shell}: {line}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs bash, zsh and fish"]
fn completions_work_in_the_real_shells() {
    assert_completes("fish", r#"sparselife completions fish | source; complete -C "$LINE""#);
    // The others complete only at a prompt, so each is given a terminal and a press of Tab.
    let at_prompt = |shell: &str, set_up: &str| {
        format!(
            r#"zmodload zsh/zpty; zpty shell {shell}
            zpty -w shell '{set_up}; sparselife completions {name} >script; . ./script; echo SET$((1+1))'
            zpty -r shell seen '*SET2*'
            zpty -w shell "$LINE"$'\t\C-a''echo '$'\C-e''; echo END$((1+1))'
            zpty -r shell seen '*END2*'; print -r -- "$seen""#,
            name = shell.split(' ').next().unwrap()
        )
    };
    assert_completes("zsh", &at_prompt("bash --norc -i", "unset HISTFILE"));
    assert_completes("zsh", &at_prompt("zsh -f -i", "bindkey -e; autoload compinit; compinit -u -D"));
}
