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

const SPRING_MVC: [&str; 3] = [
    "org.springframework:spring-webmvc:6.1.18",
    "jakarta.servlet:jakarta.servlet-api:6.0.0",
    "org.springframework.data:spring-data-commons:3.3.5",
];

const SHOP: &str = r#"package p;
import org.springframework.web.bind.annotation.*;
@RestController
@RequestMapping("/shop")
public class Shop {
-   @GetMapping("/cart")
+   @PostMapping("/basket")
    public String cart() { return "cart"; }
+   @DeleteMapping({"/items/{id}", "/things/{id}"}) public void drop(@PathVariable long id) { }
-   @GetMapping("/items/{id}")
+   @GetMapping("/items/{item}")
    public String item(String id) { return id; }
-   @RequestMapping(value = "/help", method = RequestMethod.GET)
+   @GetMapping("help")
    public String help() { return "help"; }
}"#;

const BOOKS: &str = r#"package p;
import jakarta.ws.rs.*;
@Path("books")
public class Books {
-   @GET @Path("all")
+   @GET
    public String all() { return "all"; }
}"#;

#[test]
fn routes_are_read_by_their_framework() {
    let workspace = Workspace::with_pair("src/main/java/p/Shop.java", SHOP);
    workspace.write_pair("src/main/java/p/Books.java", BOOKS);
    let libraries = [SPRING_MVC[0], SPRING_MVC[1], "org.glassfish.jersey.core:jersey-server:3.1.9"];
    workspace.write_poms(&libraries);
    let report = workspace.json(&["old", "new"]);
    let both = "[GET /shop/cart] -> [DELETE /shop/items/{id}, DELETE /shop/things/{id}, POST /shop/basket]";
    let expected = [
        "all: serves GET /books in place of GET /books/all: [GET /books/all] -> [GET /books]".to_owned(),
        format!("cart: serves POST /shop/basket in place of GET /shop/cart: {both}"),
        format!("drop: now serves DELETE /shop/items/{{id}}, DELETE /shop/things/{{id}}: {both}"),
    ];
    assert_eq!(changes(&report), expected);
    let unchecked = report["edits"].as_array().unwrap().iter().filter(|it| it["status"] == "unchecked");
    let subjects = Vec::from_iter(unchecked.map(|it| it["subject"].as_str().unwrap()));
    assert_eq!(subjects, ["p.Shop.help()", "p.Shop.item(java.lang.String)"]);
    let witnesses = Vec::from_iter(members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null()));
    workspace.assert_replay_with(&witnesses, &libraries);

    workspace.write("new/src/main/resources/application.properties", "server.servlet.context-path=/shop");
    assert_eq!(changes(&workspace.json(&["old", "new"])), [""; 0]);
}

const WEB: &str = r#"package p;
import org.springframework.context.annotation.*;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.*;
@Configuration
public class Web {
    private final HandlerInterceptor login = new HandlerInterceptor() { };
    public void guard(InterceptorRegistry registry) {
-       registry.addInterceptor(login).addPathPatterns("/**").excludePathPatterns("/login");
+       registry.addInterceptor(login).addPathPatterns("/**").excludePathPatterns("/login", "/orders");
    }
    public void merge(InterceptorRegistry registry) {
-       registry.addInterceptor(login).addPathPatterns("/a", "/b");
-       registry.addInterceptor(login).addPathPatterns("/c", "/a");
+       registry.addInterceptor(login).addPathPatterns("/c", "/b", "/a");
    }
    public void spellOut(InterceptorRegistry registry) {
-       registry.addInterceptor(login);
+       registry.addInterceptor(login).addPathPatterns("/**");
    }
    @Bean public Object auth() {
-       return new org.springframework.http.client.support.BasicAuthenticationInterceptor("guest", "");
+       return new org.springframework.http.client.support.BasicAuthenticationInterceptor("root", "");
    }
}"#;

#[test]
fn what_a_configuration_sets_up_is_compared_in_any_order() {
    let workspace = Workspace::with_pair("src/main/java/p/Web.java", WEB);
    workspace.write_poms(&SPRING_MVC[..2]);
    let report = workspace.json(&["old", "new", "--calls", "500"]);
    assert_eq!(verdicts(&report), ["auth changed", "guard changed", "merge unexplored", "spellOut unexplored"]);
    assert_eq!(
        changes(&report)[1],
        "guard: sets registry up with other excludePatterns: [/login] -> [/login, /orders]"
    );
    let witnesses = Vec::from_iter(members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null()));
    workspace.assert_replay_with(&witnesses, &SPRING_MVC[..2]);
}

const PEOPLE: &str = r#"package p;
import java.util.Optional;
import org.springframework.data.annotation.Id;
import org.springframework.data.repository.CrudRepository;
public class People {
    public static class Person {
        @Id private String login;
        private String email;
-       private String town;
+       private String city;
    }
    public interface Store extends CrudRepository<Person, String> {
        Optional<Person> findByLogin(String login);
        Optional<Person> findByEmail(String email);
-       Optional<Person> findByTown(String town);
+       Optional<Person> findByCity(String city);
    }
-   public static boolean knows(Store store, String text) { return store.findByLogin(text).isPresent(); }
+   public static boolean knows(Store store, String text) { return store.findByEmail(text).isPresent(); }
-   public static boolean has(Store store, String text) { return store.findByLogin(text).isPresent(); }
+   public static boolean has(Store store, String text) { return store.findById(text).isPresent(); }
-   public static boolean livesIn(Store store, String text) { return store.findByTown(text).isPresent(); }
+   public static boolean livesIn(Store store, String text) { return store.findByCity(text).isPresent(); }
}"#;

#[test]
fn a_derived_query_by_another_property_is_a_change() {
    let workspace = Workspace::with_pair("src/main/java/p/People.java", PEOPLE);
    workspace.write_poms(&SPRING_MVC[2..]);
    let report = workspace.json(&["old", "new", "--calls", "500"]);
    assert_eq!(verdicts(&report)[..3], ["has unexplored", "knows changed", "livesIn unexplored"], "{report}");
    let witnesses = Vec::from_iter(members(&report).iter().map(|it| &it["witness"]).filter(|it| !it.is_null()));
    workspace.assert_replay_with(&witnesses, &SPRING_MVC[2..]);
}

#[test]
fn a_renamed_transaction_and_a_new_writer_leave_nothing_in_doubt() {
    let source = r#"package p;
import java.lang.annotation.*;
public class Notes {
    @Retention(RetentionPolicy.RUNTIME) public @interface Transactional { }
    public interface Store { void put(String note); int count(); }
    public static class Keeper {
-       @Transactional public int size() { return 1; }
+       @Transactional public int length() { return 1; }
    }
    private final Store store;
    public Notes(Store store) { this.store = store; }
    public int count() { return store.count(); }
+   public void add(String note) { store.put(note); }
}"#;
    let report = Workspace::with_pair("p/Notes.java", source).json(&["old", "new", "--calls", "500"]);
    assert!(report["edits"].as_array().unwrap().iter().all(|it| it["status"] != "unchecked"), "{report}");
    assert!(!verdicts(&report).contains(&"count unexplored".into()), "{report}");
}

#[test]
fn the_description_of_an_api_is_no_behaviour() {
    let source = r#"package p;
public class Ping {
-   @io.swagger.v3.oas.annotations.Operation(summary = "Pnig")
+   @io.swagger.v3.oas.annotations.Operation(summary = "Ping")
    public void ping() { }
}"#;
    let workspace = Workspace::with_pair("src/main/java/p/Ping.java", source);
    workspace.write_poms(&["io.swagger.core.v3:swagger-annotations:2.1.2"]);
    assert_eq!(workspace.json(&["old", "new"])["edits"][0]["status"], "same");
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
