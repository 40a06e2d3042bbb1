//! `-o` and `--to`: formats, losses, and files that are whole or untouched.

use std::fs;

use crate::{Folder, stderr, stdout};

/// Two blocks, too far apart to draw.
const FAR: &str = "2o$2o900000000$900000000b2o$900000000b2o!";

fn digits(text: &str) -> String {
    text.replace([' ', '\n'], "")
}

#[test]
fn a_board_comes_back_as_the_same_board() {
    let folder = Folder::new();
    let done = folder.pipe("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "run - -o -").success();
    assert_eq!(digits(&stdout(&done)), "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]");
    folder.pipe("0,0,0\n1,0,0\n", "run - -o -").success().stdout_eq("0,0,0\n0,0,0\n");
    let wrapped = folder.pipe("0,0,0,0\n1,1,0,1\n0,0,0,0\n0,0,0,0\n", "run - --edges wrap --to csv");
    wrapped.success().stdout_eq("1,0,0,0\n1,0,0,0\n1,0,0,0\n0,0,0,0\n");
}

#[test]
fn the_extension_names_the_format_unless_to_does() {
    let folder = Folder::new();
    for (name, format) in
        [("a.rle", "rle"), ("a.MC", "macrocell"), ("a.cells", "plaintext"), ("a.csv", "csv")]
    {
        folder.output(&format!("convert pulsar -o {name}"));
        assert_eq!(folder.read(name), folder.output(&format!("convert pulsar --to {format}")));
    }
    folder.output("convert pulsar -o a.rle --to life106");
    assert!(folder.read("a.rle").starts_with("#Life 1.06"));
}

#[test]
fn gz_compresses_the_format_before_it() {
    let folder = Folder::new();
    folder.output("convert pulsar -o p.mc.gz");
    assert!(fs::read(folder.path("p.mc.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
    assert_eq!(folder.output("convert p.mc.gz"), folder.output("convert pulsar --to macrocell"));
}

#[test]
fn what_a_format_cannot_keep_is_warned_of() {
    let folder = Folder::new();
    folder.run("run glider -n 40 --rule B36/S23 -o g.rle").success().stderr_eq("");
    let warnings = stderr(&folder.run("convert g.rle -o g.cells").success());
    for lost in ["position", "rule", "generation"] {
        assert!(warnings.contains(lost), "{warnings}");
    }
}

#[test]
fn a_board_that_stays_a_board_loses_its_generation_in_silence_and_nothing_else() {
    let folder = Folder::new();
    folder.pipe("[[0,1,0]]", "run - -o b.json").success().stderr_eq("");
    for (flags, lost) in [("--rule B36/S23", "the rule B36/S23"), ("--edges wrap", "the wrapping edges")] {
        let warning = format!("warning: json cannot keep {lost}; RLE and macrocell can\n");
        folder.run(&format!("run b.json -o b.json {flags}")).success().stderr_eq(warning);
    }
}

#[test]
fn saving_over_the_input_is_refused_if_any_of_it_would_be_lost() {
    let folder = Folder::new();
    let files: [(&str, &[u8], &str); 13] = [
        ("s.json", br#"{"name":"mine","board":[[0,1,0],[0,1,0],[0,1,0]],"score":12}"#, "keys"),
        ("s.json", b"[[0,1,0], // top\n[0,1,0]]", "comments"),
        ("s.csv", b"a,b,c\n0,1,0\n", "header"),
        ("s.csv", b"x,y\n4,4\n", "position"),
        ("s.rle", b"x = 3, y = 1, rule = LifeHistory\nABC!", "marks"),
        ("s.rle", b"#N Gr\xf6\xdfe\n3o!", "not UTF-8"),
        ("s.rle", b"3o!\n2o$2o!", "patterns after"),
        ("s.rle", b"Look:\n[code]3o![/code]", "text around"),
        ("s.rle", b"#CXRLE Pos=0,0 Score=12\n3o!", "other keys"),
        ("s.lif", b"#Life 1.06\n0 0 # the first\n", "notes"),
        ("s.cells", b"!Rule: B36/S23\nOOO", "rule"),
        ("s.txt", b"#CXRLE Gen=7\n3o!", "generation"),
        ("s.txt", b"010\n010", "edges"),
    ];
    for (name, text, lost) in files {
        folder.write(name, text);
        for command in ["run -n 1e30", "convert", "combine --op and --edges open 3o!"] {
            let message = stderr(&folder.run(&format!("{command} {name} -o ./{name}")).code(1));
            assert!(message.lines().last().unwrap().contains(lost), "{message}");
        }
        let error = sparselife::Universe::open(folder.path(name)).unwrap().save(folder.path(name));
        assert!(error.unwrap_err().to_string().contains(lost));
        assert_eq!(fs::read(folder.path(name)).unwrap(), text);
        folder.output(&format!("run {name} -o other-{name}"));
    }
    for (name, text) in
        [("t.csv", "0;0;0\n1;1;1\n0;0;0"), ("t.cells", "!Name: a\nOOO"), ("t.rle", "Mine\n3o!")]
    {
        folder.write(name, text);
        folder.output(&format!("run {name} -o {name}"));
        assert!(folder.output(&format!("run {name} -n 0")).contains("1x3"), "{name}");
    }
}

#[test]
fn what_a_run_saves_resumes_under_the_same_limit() {
    let folder = Folder::new();
    folder.output("run o! --rule B12345678/S012345678 -n 3000 --memory 32M -o solid.rle");
    assert!(folder.output("run solid.rle --memory 32M").contains("population  36036009\n"));
    folder.output("convert solid.rle --memory 32M -o solid.cells");
    assert!(folder.output("run solid.cells -n 0 --memory 32M").contains("population  36012001\n"));
    folder.run("run 2o$2o! --rule B2/S -n 1100 --memory 1M -o seeds.mc").success();
    folder.output("run seeds.mc -n 0 --memory 1M");
}

#[test]
fn an_unwritable_output_fails_before_the_pattern_is_read() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder.rle")).unwrap();
    for path in ["nowhere/a.rle", "folder.rle", "new.rle/"] {
        let done = folder.run(&format!("run missing.rle -o {path}")).code(1);
        assert!(stderr(&done).starts_with(&format!("error: cannot write {path}: ")));
    }
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("old.cells", "old");
    folder.pipe("not a pattern", "run - -o old.cells").code(1);
    folder.pipe("#CXRLE Gen=9e599\no!", "run - -n 9e599 -o old.cells").code(1);
    assert!(stderr(&folder.pipe(FAR, "convert - -o old.cells").code(1)).contains("macrocell"));
    assert_eq!(folder.read("old.cells"), "old");
    assert_eq!(folder.names(), ["old.cells"]);
}

#[test]
fn a_result_that_the_format_cannot_hold_goes_to_a_new_file() {
    let folder = Folder::new();
    folder.write("far.saved-1.mc", "taken");
    let done = folder.run("run glider -n 2^100 -o far.rle").code(1);
    assert!(stderr(&done).contains("saved in far.saved-2.mc"));
    assert_eq!(folder.output("run far.saved-2.mc -n 0"), folder.output("run glider -n 2^100"));
    assert_eq!(folder.names(), ["far.saved-1.mc", "far.saved-2.mc"]);
}

#[test]
fn the_longest_name_can_be_saved_and_replaced() {
    let (folder, name) = (Folder::new(), "n".repeat(251) + ".rle");
    for pattern in ["glider", "pulsar"] {
        folder.output(&format!("convert {pattern} -o {name}"));
        assert_eq!(folder.read(&name), folder.output(&format!("convert {pattern}")));
    }
    assert_eq!(folder.names(), [name]);
}

#[test]
fn another_hard_link_keeps_the_old_contents() {
    let folder = Folder::new();
    folder.write("a.rle", "old");
    fs::hard_link(folder.path("a.rle"), folder.path("b.rle")).unwrap();
    folder.output("convert glider -o a.rle");
    assert_eq!((folder.read("a.rle"), folder.read("b.rle")), (folder.output("convert glider"), "old".into()));
}

#[test]
fn the_library_saves_as_the_command_does() -> sparselife::Result<()> {
    use std::io::Write;

    use sparselife::{ErrorKind, Format, OutputFile, Universe};

    let (folder, glider) = (Folder::new(), "bo$2bo$3o!".parse::<Universe>()?);
    for name in ["g", "g.cells", "g.MC.gz"] {
        folder.output(&format!("convert bo$2bo$3o! -o {name}"));
        let by_command = fs::read(folder.path(name))?;
        folder.write(name, "old");
        glider.save(folder.path(name))?;
        assert_eq!(fs::read(folder.path(name))?, by_command);
    }
    assert_eq!((Format::from_path("a.mc.gz")?, Format::from_path("a.gz")?), (Some(Format::Macrocell), None));
    assert_eq!(glider.save(folder.path("g.png")).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(glider.save(folder.path("nowhere/g.rle")).unwrap_err().kind(), ErrorKind::Io);

    folder.write("g.cells", "old");
    assert_eq!(
        FAR.parse::<Universe>()?.save(folder.path("g.cells")).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    let mut dropped = OutputFile::create(folder.path("g.cells"))?;
    dropped.write_all(&[0; 1 << 20])?;
    assert!(dropped.is_ordinary() && folder.names().len() == 4);
    drop(dropped);
    assert_eq!((folder.read("g.cells").as_str(), folder.names().len()), ("old", 3));

    let mut discarded = OutputFile::create(folder.path("g.cells"))?;
    discarded.write_all(&[0; 1 << 20])?;
    drop(OutputFile::discard_all());
    assert!(folder.names().len() == 3 && discarded.commit().is_err() && folder.read("g.cells") == "old");
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_permissions_and_a_link_stays_a_link() {
        let folder = Folder::new();
        folder.write("real.rle", "old");
        fs::set_permissions(folder.path("real.rle"), fs::Permissions::from_mode(0o640)).unwrap();
        for (link, target) in [("link.rle", "real.rle"), ("dangling.rle", "new.rle")] {
            symlink(target, folder.path(link)).unwrap();
            folder.output(&format!("convert glider -o {link}"));
            assert!(folder.path(link).is_symlink());
            assert_eq!(folder.read(target), folder.output("convert glider"));
        }
        assert_eq!(fs::metadata(folder.path("real.rle")).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_new_file_gets_the_rights_that_the_umask_leaves() {
        let folder = Folder::new();
        folder.script("sh", "umask 027; sparselife convert glider -o new.rle").assert().success();
        assert_eq!(fs::metadata(folder.path("new.rle")).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_file_past_the_size_limit_is_an_error_and_leaves_nothing() {
        let folder = Folder::new();
        let done =
            folder.script("sh", "ulimit -f 8; sparselife soup 512 --seed 1 -o big.rle").assert().code(1);
        assert!(stderr(&done).starts_with("error: cannot write big.rle: "));
        assert!(folder.names().is_empty());
    }

    #[test]
    #[ignore = "needs setfacl, and a file system with access lists"]
    fn a_file_keeps_its_access_list_and_gains_none_from_its_folder() {
        let folder = Folder::new();
        let shell = |script| stdout(&folder.script("sh", script).assert().success());
        shell("touch listed plain; chmod 640 *; setfacl -m u:12345:rw,g::- listed; setfacl -dm u:23456:rw .");
        let before = shell("getfacl listed plain");
        assert!(before.contains("12345"));
        shell("sparselife convert glider -o listed && sparselife convert glider -o plain");
        assert_eq!(shell("getfacl listed plain"), before);
    }

    #[test]
    fn a_rescued_result_is_private() {
        let folder = Folder::new();
        folder.run("run glider -n 2^100 -o far.rle").code(1);
        assert_eq!(fs::metadata(folder.path("far.saved-1.mc")).unwrap().permissions().mode() & 0o077, 0);
    }

    #[test]
    #[ignore = "needs root, to act as another user"]
    fn another_users_file_in_a_sticky_folder_fails_before_the_pattern_is_read() {
        use std::os::unix::process::CommandExt;

        let folder = Folder::new();
        folder.write("theirs.rle", "old");
        // That user may not be able to reach the program where it was built.
        folder
            .script("sh", r#"cp "$(command -v sparselife)" . && chmod 666 *.rle && chmod 1777 ."#)
            .assert()
            .success();
        let mut process = std::process::Command::new(folder.path("sparselife"));
        process.args(["run", "missing.rle", "-o", "theirs.rle"]).current_dir(folder.path("")).uid(12345);
        let message = String::from_utf8(process.output().unwrap().stderr).unwrap();
        assert!(message.starts_with("error: cannot write theirs.rle: it is another user's"), "{message}");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_input_is_known_by_any_name_and_a_path_through_proc_is_no_descriptor() {
        let folder = Folder::new();
        folder.write("s.csv", "a,b,c\n0,1,0\n");
        for script in
            ["sparselife run - -o s.csv < s.csv", "ln -s s.csv l.csv; sparselife run l.csv -o s.csv"]
        {
            assert!(stderr(&folder.script("sh", script).assert().code(1)).contains("would lose"));
        }
        folder.write("q.rle", "old");
        folder.output("convert glider -o /proc/self/cwd/q.rle");
        assert_eq!(folder.read("q.rle"), folder.output("convert glider"));
    }

    #[test]
    fn a_census_goes_through_a_named_pipe() {
        let (folder, search) = (Folder::new(), "search --prefix k --soups 5");
        let script = format!(
            "mkfifo pipe && {{ timeout 60 sparselife {search} -o pipe >/dev/null & cat pipe; wait $!; }}"
        );
        let piped = stdout(&folder.script("sh", &script).assert().success());
        assert_eq!(piped, folder.output(&format!("{search} --json")));
    }

    #[test]
    fn a_named_pipe_is_written_and_not_replaced() {
        let folder = Folder::new();
        let script = "mkfifo pipe && { sparselife convert glider -o pipe & cat pipe; wait $!; }";
        assert_eq!(stdout(&folder.script("sh", script).assert().success()), folder.output("convert glider"));
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
    }

    #[test]
    fn a_file_that_the_shell_opened_is_appended_to() {
        let folder = Folder::new();
        folder.write("log", "before\n");
        let script = "sparselife run glider -n 0 -o /dev/stdout >>log &&
                      sparselife convert glider -o /dev/fd/3 3>>log";
        folder.script("sh", script).assert().success();
        assert_eq!(folder.read("log"), format!("before\n{0}{0}", folder.output("convert glider")));
    }
}
