//! Applications on the real releases of their frameworks.

use crate::common::{Workspace, members, verdicts};
use serde_json::Value;

const LIBRARIES: [&str; 3] = [
    "org.hibernate.validator:hibernate-validator:8.0.1.Final",
    "com.fasterxml.jackson.core:jackson-databind:2.17.2",
    "org.springframework:spring-web:6.1.14",
];

const SIGNUP: &str = r#"package p;
import jakarta.validation.constraints.*;
public class Signup {
-   @Email
    private String email;
-   @Size(max = 20)
+   @Size(max = 30)
    private String name;
-   @NotNull @NotBlank
+   @NotBlank
    private String city;
-   @Min(value = 18, message = "too young")
+   @Min(value = 18, message = "under age")
    private int age;
    public void setEmail(String email) { this.email = email; }
    public void setName(String name) { this.name = name; }
    public void setCity(String city) { this.city = city; }
    public void setAge(int age) { this.age = age; }
}"#;

const ACCOUNT: &str = r#"package p;
import com.fasterxml.jackson.annotation.*;
+@JsonIgnoreProperties(ignoreUnknown = true)
public record Account(
+   @JsonProperty("user \"name\"")
    String userName,
-   @JsonIgnore
    String password,
+   @JsonAlias("mail")
    String email) { }"#;

const API: &str = r#"package p;
import org.springframework.web.bind.annotation.*;
@RestController
public class Api {
    @PostMapping("/signups")
    public String add(
-       @jakarta.validation.Valid
        @RequestBody Signup signup) { return "ok"; }
}"#;

/// Each changed member with its summary and outcomes.
fn changes(report: &Value) -> Vec<String> {
    let told = |it: &Value| {
        let [summary, old, new] = ["summary", "old", "new"].map(|key| it["witness"][key].as_str().unwrap());
        format!("{}: {summary}: {old} -> {new}", it["name"].as_str().unwrap())
    };
    members(report).iter().filter(|it| it["verdict"] == "changed").map(told).collect()
}

#[test]
fn constraints_and_json_properties_are_run() {
    let workspace = Workspace::with_pair("src/main/java/p/Signup.java", SIGNUP);
    workspace.write_pair("src/main/java/p/Account.java", ACCOUNT);
    workspace.write_pair("src/main/java/p/Api.java", API);
    workspace.write_poms(&LIBRARIES);
    let report = workspace.json(&["old", "new"]);
    let expected = [
        "class: is read from JSON in another way: throws",
        "email: is read from JSON in another way",
        "password: is written as other JSON: {} -> {\"password\":",
        "userName: is written as other JSON: {\"userName\":",
        "add: validation no longer rejects this",
        "email: validation no longer rejects this: [email] -> []",
        "name: validation no longer rejects this: [name] -> []",
    ];
    let found = changes(&report);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(it, start)| it.starts_with(start)),
        "{found:#?}"
    );
    let unchecked = report["edits"].as_array().unwrap().iter().filter(|it| it["status"] == "unchecked");
    assert_eq!(Vec::from_iter(unchecked.map(|it| it["subject"].as_str().unwrap())), ["p.Signup.age", "p.Signup.city"]);
    let witnesses = Vec::from_iter(members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null()));
    workspace.assert_replay_with(&witnesses, &LIBRARIES);
}

#[test]
fn an_acknowledged_constraint_covers_no_later_edit() {
    let workspace = Workspace::new();
    workspace.write_poms(&LIBRARIES);
    let with_limit = |limit: &str| {
        let source = format!(
            "package p; public record Name(\n-@jakarta.validation.constraints.Size(max = 2)\n+@jakarta.validation.constraints.Size(max = {limit})\nString text) {{ }}"
        );
        workspace.write_pair("src/main/java/p/Name.java", &source);
    };
    let status = |more: &[&str]| workspace.diff(&[&["old", "new", "--fail-on", "changed"], more].concat()).status;
    with_limit("3");
    assert_eq!([status(&["--accept"]), status(&[])], [0, 0]);
    with_limit("4");
    assert_eq!(status(&[]), 1);
}

const GATE: &str = r#"package p;
import com.fasterxml.jackson.databind.*;
import jakarta.servlet.*;
import jakarta.servlet.http.*;
import java.io.IOException;
import org.springframework.web.bind.annotation.*;
@RestController
public class Gate {
    private final ObjectMapper mapper;
    public Gate(ObjectMapper mapper) { this.mapper = mapper; }
    public void filter(ServletRequest request, ServletResponse response, FilterChain chain) throws Exception {
        HttpServletRequest http = (HttpServletRequest) request;
+       if (http.getMethod().equals("HEAD")) return;
        if (http.getHeader("Token") != null) chain.doFilter(request, response);
    }
    public String order(JsonNode body) {
        if (!body.has("product") || !body.has("amount")) return "refused";
-       return "taken";
+       return "queued";
    }
    public String print(int number) {
        try { return mapper.writeValueAsString(number); }
-       catch (IOException e) { return ""; }
+       catch (IOException e) { return "?"; }
    }
}"#;

#[test]
fn filters_bodies_and_failing_libraries_are_reached_beside_an_old_byte_buddy() {
    let workspace = Workspace::with_pair("src/main/java/p/Gate.java", GATE);
    let libraries =
        [LIBRARIES[1], LIBRARIES[2], "jakarta.servlet:jakarta.servlet-api:6.0.0", "net.bytebuddy:byte-buddy:1.10.18"];
    workspace.write_poms(&libraries);
    let report = workspace.json(&["old", "new", "--formulas", "0"]);
    assert_eq!(verdicts(&report), ["filter changed", "order changed", "print changed"]);
    workspace.assert_replay_with(&Vec::from_iter(members(&report).iter().map(|it| &it["witness"])), &libraries);
}

const NOTES: &str = r#"package p;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.AsyncResponse;
import java.util.concurrent.*;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.context.request.async.DeferredResult;
@RestController
public class Notes {
    @GetMapping("/notes")
-   public String list(@RequestParam String tag) { return "all of " + tag; }
+   public String list(@RequestParam boolean drafts, @RequestParam String tag) { return (drafts ? "drafts of " : "all of ") + tag; }
    @GetMapping("/size")
-   public int size(@RequestHeader("Most") int most) { return Math.min(most, 20); }
+   public int size() { return 20; }
    @GetMapping("/echo")
-   public String echo(HttpServletRequest request) { return request.getParameter("text"); }
+   public String echo(HttpServletRequest request, @RequestParam String text) { return text; }
    public DeferredResult<String> poll(int seen) {
        DeferredResult<String> result = new DeferredResult<>();
-       Executors.newScheduledThreadPool(1).schedule(() -> result.setResult(seen > 3 ? "none" : "news"), 2, TimeUnit.MILLISECONDS);
+       Executors.newScheduledThreadPool(1).schedule(() -> result.setResult(seen > 4 ? "none" : "news"), 2, TimeUnit.MILLISECONDS);
        return result;
    }
    public Object login(boolean isAdmin) {
-       return new org.springframework.http.client.support.BasicAuthenticationInterceptor("guest", "");
+       return new org.springframework.http.client.support.BasicAuthenticationInterceptor(isAdmin ? "root" : "guest", "");
    }
    public void wait(AsyncResponse response) {
-       CompletableFuture.runAsync(() -> response.resume("ready"));
+       CompletableFuture.runAsync(() -> response.resume("done"));
    }
}"#;

#[test]
fn handlers_with_other_parameters_or_late_answers_are_compared_beside_an_old_mockito() {
    let workspace = Workspace::with_pair("src/main/java/p/Notes.java", NOTES);
    let libraries = [
        LIBRARIES[2],
        "jakarta.servlet:jakarta.servlet-api:6.0.0",
        "jakarta.ws.rs:jakarta.ws.rs-api:3.1.0",
        "org.mockito:mockito-core:1.10.19",
    ];
    workspace.write_poms(&libraries);
    let report = workspace.json(&["old", "new", "--calls", "2000"]);
    let mut found = verdicts(&report);
    found.retain(|it| !it.ends_with(" removed"));
    assert_eq!(
        found,
        ["echo added", "list changed", "login unexplored", "poll changed", "size changed", "wait changed"],
        "{report}"
    );
    let unchecked = report["edits"].as_array().unwrap().iter().filter(|it| it["status"] == "unchecked");
    let reasons = Vec::from_iter(unchecked.map(|it| format!("{} {}", it["subject"], it["reason"])));
    let count = |text: &str| reasons.iter().filter(|it| it.contains(text)).count();
    assert_eq!([reasons.len(), count("echo"), count("which no getter shows")], [3, 2, 1], "{reasons:?}");
    let witnesses = Vec::from_iter(members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null()));
    workspace.assert_replay_with(&witnesses, &libraries[..3]);
}

#[test]
fn a_count_of_calls_explains_a_diff_and_is_not_accepted() {
    let workspace = Workspace::with_pair("services/Orders.java", include_str!("../pairs/services/Orders.java"));
    let ran = workspace.diff(&["old", "new", "--method", "announce", "--calls", "500", "--accept"]);
    assert!(ran.status == 0 && ran.stdout.contains("calls(this.mail::send) == 0"), "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stderr.contains("keeps no count") && ran.stderr.contains("Accepted 0 new"), "{}", ran.stderr);
}

#[test]
fn a_diff_with_a_count_of_calls_is_exported_as_a_verification() {
    let workspace = Workspace::with_pair("services/Orders.java", include_str!("../pairs/services/Orders.java"));
    let report = workspace.json(&["old", "new", "--method", "announce", "--calls", "500"]).to_string();
    assert!(report.contains("calls(this.mail::send) == 0"), "{report}");
    workspace.write("diff.json", report);
    let ran = workspace.run(&["export", "new", "--from", "diff.json", "--to", "out"]);
    assert!(ran.stdout.starts_with("Wrote 1 test to out, and left out 0."), "{}{}", ran.stdout, ran.stderr);
    let test = std::fs::read_to_string(workspace.path().join("out/services/OrdersRegressionTest.java")).unwrap();
    assert!(test.contains(", never()).send(") && !test.contains("calls("), "{test}");
}

#[test]
fn a_handler_or_a_collaborator_that_only_has_another_name_leaves_nothing_unchecked() {
    let source = r#"package p;
import org.springframework.web.bind.annotation.*;
@RestController
public class Ping {
-   private final Runnable job;
-   public Ping(Runnable job) { this.job = job; }
-   @GetMapping("/run") public void go() { job.run(); }
-   @GetMapping("/a") public String a() { return "a"; }
+   private final Runnable task;
+   public Ping(Runnable task) { this.task = task; }
+   @GetMapping("/run") public void go() { task.run(); }
+   @GetMapping("/a") public String first() { return "a"; }
-   @GetMapping("/b") public String b() { return "b"; }
+   @GetMapping("/b") public String second() { return "c"; }
}"#;
    let workspace = Workspace::with_pair("src/main/java/p/Ping.java", source);
    workspace.write_poms(&LIBRARIES[2..]);
    let report = workspace.json(&["old", "new"]);
    let told = |it: &Value| format!("{} {}", it["subject"].as_str().unwrap(), it["status"].as_str().unwrap());
    let mut edits = Vec::from_iter(report["edits"].as_array().unwrap().iter().map(told));
    edits.sort();
    assert_eq!(
        edits,
        ["p.Ping.a() removed", "p.Ping.b() unchecked", "p.Ping.first() added", "p.Ping.second() unchecked"]
    );
}

#[test]
fn a_record_with_another_component_is_built_and_its_own_methods_are_folded() {
    let source = r#"package p;
-public record Seat(String row, int number) {
+public record Seat(String row, boolean isBlocked, int number) {
-   public String label() { return row + number; }
+   public String label() { return isBlocked ? "-" : row + number; }
}"#;
    let workspace = Workspace::with_pair("p/Seat.java", source);
    let text = workspace.diff(&["old", "new"]).stdout;
    assert!(text.contains("label()  changed") && text.contains(r#"new Seat("", true, 0).label()"#), "{text}");
    assert!(text.contains("also changed through") && !text.contains("hashCode()  changed"), "{text}");
    let report = workspace.json(&["old", "new"]);
    workspace
        .assert_replay(&Vec::from_iter(members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null())));
}

#[test]
fn a_getter_that_is_added_to_a_response_shows_in_its_json() {
    let source = r#"package p;
import org.springframework.web.bind.annotation.*;
@RestController
public class Users {
    public static class User {
        private final String hash = "secret";
        public String getName() { return "Ann"; }
+       public String getHash() { return hash; }
    }
    public static class Unsent {
+       public int getSize() { return 1; }
    }
    @GetMapping("/users") public java.util.List<User> all() { return java.util.List.of(new User()); }
}"#;
    let workspace = Workspace::with_pair("src/main/java/p/Users.java", source);
    workspace.write_poms(&LIBRARIES[1..]);
    assert_eq!(
        changes(&workspace.json(&["old", "new"])),
        [r#"hash: is written as other JSON: {} -> {"hash":"secret"}"#]
    );
}

const KOTLIN_POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId>
<version>1</version><dependencies><dependency><groupId>org.jetbrains.kotlin</groupId>
<artifactId>kotlin-stdlib</artifactId><version>1.9.10</version></dependency></dependencies>
<build><sourceDirectory>src/main/kotlin</sourceDirectory><plugins><plugin><groupId>org.jetbrains.kotlin</groupId>
<artifactId>kotlin-maven-plugin</artifactId><version>1.9.10</version>
<executions><execution><goals><goal>compile</goal></goals></execution></executions></plugin></plugins></build></project>";

const KOTLIN: &str = r#"package p
-fun pageSize(wanted: Int = 20, most: Int = 100): Int = minOf(wanted, most)
+fun pageSize(wanted: Int = 25, most: Int = 100): Int = minOf(wanted, most)
-internal fun fee(total: Int): Int = if (total >= 50) 0 else 5
+internal fun fee(total: Int): Int = if (total > 50) 0 else 5
-fun greet(name: String): String = "Hi $name"
+fun greet(name: String?): String = "Hi ${name ?: "you"}"
-data class Item(val name: String, val count: Int = 1)
+data class Item(val name: String, val count: Int = 0)
-fun total(items: List<Item>): Int { var sum = 0; for (it in items) sum += it.count; return sum }
+fun total(all: List<Item>): Int = all.sumOf { it.count }
"#;

#[test]
fn kotlin_has_its_defaults_and_nullability_compared_and_its_errors_shown() {
    let workspace = Workspace::with_pair("src/main/kotlin/Shop.kt", KOTLIN);
    workspace.write_pair("pom.xml", KOTLIN_POM);
    let report = workspace.json(&["old", "new", "--formulas", "0"]);
    let shorts = Vec::from_iter(members(&report).iter().filter_map(|it| it["witness"]["short"].as_str()));
    assert_eq!(shorts, [r#"Item(name = "")"#, "ShopKt.fee(50)", "ShopKt.greet(null)", "ShopKt.pageSize()"]);
    assert!(verdicts(&report).iter().all(|it| it.ends_with(" changed") || it.ends_with(" same")), "{report}");

    workspace.write("new/src/main/kotlin/Bad.kt", "fun bad(): Int = \"a\"");
    let failed = workspace.diff(&["old", "new"]);
    assert!(failed.status == 3 && failed.stderr.contains("Type mismatch"), "{}", failed.stderr);
}
