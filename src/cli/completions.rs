//! `sparselife completions`: scripts that teach a shell our subcommands, flags and built-in patterns.

use std::process::ExitCode;

use clap_complete::Shell;
use sparselife::Pattern;

use super::output;

const EXAMPLES: &str = "\
Examples:
  source <(sparselife completions bash)    In ~/.bashrc
  source <(sparselife completions zsh)     In ~/.zshrc, after compinit
  sparselife completions fish > ~/.config/fish/completions/sparselife.fish";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> anyhow::Result<ExitCode> {
    let takers = pattern_takers(&command);
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "sparselife", &mut script);
    output::print(with_patterns(String::from_utf8(script)?, args.shell, &takers))?;
    Ok(ExitCode::SUCCESS)
}

/// The names of the subcommands, at any depth, that take a `PATTERN`.
fn pattern_takers(command: &clap::Command) -> Vec<String> {
    let mut names: Vec<String> = command.get_subcommands().flat_map(pattern_takers).collect();
    if command.get_positionals().any(|argument| argument.get_id().as_str().starts_with("pattern")) {
        names.push(command.get_name().into());
    }
    names
}

/// The generator offers either files or a list of words for an argument, and a `PATTERN` is both.
fn with_patterns(script: String, shell: Shell, takers: &[String]) -> String {
    let names = Pattern::all().iter().map(Pattern::name).collect::<Vec<_>>().join(" ");
    let takers = takers.join(" ");
    match shell {
        Shell::Bash => format!(
            r#"{script}
_sparselife_patterns() {{
    if [[ " {takers} " == *" $3 "* && $2 != -* ]]; then
        local IFS=$' \n'
        COMPREPLY=($(compgen -W "{names}" -- "$2"))
        # With no name to offer, the shell's own completion of files takes over.
        [[ ${{#COMPREPLY[@]}} == 0 ]] && return
        IFS=$'\n'
        COMPREPLY+=($(compgen -f -- "$2"))
        compopt -o filenames 2>/dev/null
    else
        _sparselife "$@"
    fi
}}
complete -F _sparselife_patterns -o bashdefault -o default sparselife
"#
        ),
        Shell::Zsh => {
            let both = format!(":{{_files; compadd {names}}}'");
            let mend = |line: &str| match line.trim_start_matches(['\'', '*', ':']).starts_with("pattern") {
                true => line.replace(":_files'", &both),
                false => line.into(),
            };
            script.split_inclusive('\n').map(mend).collect()
        }
        Shell::Fish => {
            format!("{script}complete -c sparselife -n '__fish_seen_subcommand_from {takers}' -a '{names}'\n")
        }
        _ => script,
    }
}
