//! What the code under test gets of the process around it. Its forbidden effects are in `pairs/guard`.

use crate::common::{Ran, Workspace, members};
use serde_json::Value;

const SOURCE: &str = r#"package p;
import java.io.*;
public class A {
    public static String environment() { return System.getenv("TOKEN") + version(); }
    public static String streams() throws IOException {
        for (FileDescriptor stream : new FileDescriptor[] {FileDescriptor.out, FileDescriptor.err}) {
            new PrintStream(new FileOutputStream(stream), true).print("x".repeat(10_000));
        }
        try { return new FileInputStream(FileDescriptor.in).read() + version(); }
        catch (IOException closed) { return "closed" + version(); }
    }
    public static String offHeap() { return java.nio.ByteBuffer.allocateDirect(1 << 30) + version(); }
    private static String version() {
-       return "1";
+       return "2";
    }
}"#;

#[test]
fn the_environment_is_clean_the_workers_pipes_are_out_of_reach_and_memory_is_capped() {
    let workspace = Workspace::with_pair("p/A.java", SOURCE);
    let mut command = workspace.command(&["old", "new", "--formulas", "0", "--calls", "1", "--format", "json"]);
    let ran = Ran::from(command.env("TOKEN", "secret").output().unwrap());
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let said = |member: &Value| member["witness"]["new"].as_str().or(member["reason"].as_str()).unwrap().to_owned();
    let said: Vec<_> = members(&report).iter().map(said).collect();
    assert_eq!(said, ["null2", "every call runs out of heap", "closed2"]);
}
