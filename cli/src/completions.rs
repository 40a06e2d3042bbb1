//! `sparselife completions`: scripts that teach a shell our subcommands, flags and built-in patterns.

use std::process::ExitCode;

use clap::{Arg, Command, ValueHint};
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

pub fn run(args: Args, mut command: Command) -> anyhow::Result<ExitCode> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "sparselife", &mut script);
    let script = String::from_utf8(script)?;
    // The generator offers either files or a list of words for an argument, and a pattern is both.
    let names = Pattern::all().iter().map(Pattern::name).collect::<Vec<_>>().join(" ");
    let takers = pattern_takers(&command);
    output::print(match args.shell {
        Shell::Bash => script + &for_bash(&takers, &names),
        Shell::Zsh => for_zsh(&script, &names),
        Shell::Fish => script + &for_fish(&takers, &names),
        _ => script,
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Every path that is given without a flag is a pattern.
fn patterns(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_positionals().filter(|argument| argument.get_value_hint() == ValueHint::AnyPath)
}

/// The subcommands, at any depth, that take a pattern.
fn pattern_takers(command: &Command) -> Vec<&Command> {
    let inner = command.get_subcommands().flat_map(pattern_takers);
    inner.chain(patterns(command).next().map(|_| command)).collect()
}

fn for_bash(takers: &[&Command], names: &str) -> String {
    let case = |taker: &&Command| {
        let most = |argument: &Arg| argument.get_num_args().map_or(1, |range| range.max_values());
        let room = patterns(taker).map(most).fold(0, usize::saturating_add).min(i32::MAX as usize);
        let flags = taker.get_opts().flat_map(|flag| {
            let short = flag.get_short().map(|letter| format!("-{letter} "));
            short.into_iter().chain(flag.get_long().map(|name| format!("--{name} ")))
        });
        format!(
            "            {}) room={room} with_value=' {}' ;;\n",
            taker.get_name(),
            String::from_iter(flags)
        )
    };
    let cases: String = takers.iter().map(case).collect();
    format!(
        r#"
_sparselife_patterns() {{
    # Counts the patterns that the subcommand still has room for. Bash makes words of the = and : in a value.
    local word room= with_value= is_value=
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        if [[ -z $room ]]; then case $word in
{cases}            help) break ;;
        esac
        elif [[ $word == [=:] || $with_value == *" $word "* ]]; then is_value=1
        elif [[ -n $is_value ]]; then is_value=
        elif [[ $word != -?* ]]; then room=$((room - 1))
        fi
    done
    if [[ ${{room:-0}} -gt 0 && -z $is_value && ${{COMP_WORDS[COMP_CWORD]}} != [-=:]* ]]; then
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
    )
}

/// The line for an argument without a flag begins with `':` or `'*:`.
fn for_zsh(script: &str, names: &str) -> String {
    let both = format!(":{{_files; compadd {names}}}'");
    let with_names = |line: &str| match line.starts_with("':") || line.starts_with("'*:") {
        true => line.replace(":_files'", &both),
        false => line.into(),
    };
    script.split_inclusive('\n').map(with_names).collect()
}

fn for_fish(takers: &[&Command], names: &str) -> String {
    let takers = takers.iter().map(|taker| taker.get_name()).collect::<Vec<_>>().join(" ");
    format!("complete -c sparselife -n '__fish_seen_subcommand_from {takers}' -a '{names}'\n")
}
