use serde_json::{Value, json};

use crate::client::Client;

const REPOSITORY: &str = r#"
    //- /README.md
    # Bread

    [Feeding](docs/starter.md#feeding-it), [the oven](docs#oven) and [rye][flour], from [a mill].
    ![Loaf](loaf.png) [Pictures](img)

    ## See [storage](docs/starter.md#storage)

    [flour]: docs/starter.md#flour
    [a mill]: https://example.com/
    //- /docs/README.md
    # Baking
    ## Oven
    [Up](../README.md#see-storage)
    //- /docs/starter.md
    # The starter
    ## Flour
    ## Feeding *it*
    ## ?
    ## <a id="fridge"></a>Storage
    //- /docs/two words.md
    //- /shop.html
    <a href="docs/starter.md#feeding-it">Feeding</a>
    //- /img/crumb.png
    //- /loaf.png"#;

fn start() -> Client {
    let mut client = Client::start(REPOSITORY);
    client.open("README.md");
    client.open("docs/starter.md");
    client
}

fn ask(client: &mut Client, method: &str, path: &str, before: &str) -> Value {
    client.request(&format!("textDocument/{method}"), client.after(path, before))
}

/// A location as `path: text`.
fn show(client: &Client, location: &Value) -> String {
    let path = client.name(&location["uri"]);
    format!("{path}: {}", client.covered(&path, &location["range"]))
}

fn references(client: &mut Client, params: Value) -> Vec<String> {
    let found = client.request("textDocument/references", params);
    found.as_array().unwrap().iter().map(|location| show(client, location)).collect()
}

/// Each way to complete `line`, which has `$0` for the cursor, and its detail.
fn complete(line: &str) -> Vec<String> {
    let (before, after) = line.split_once("$0").unwrap();
    let mut client = start();
    client.edit("README.md", 0, 0, &format!("{before}{after}\n\n"));
    let list = ask(&mut client, "completion", "README.md", before);
    let completed = |item: &Value| {
        let edit = &item["textEdit"];
        let column = |end: &str| edit["range"][end]["character"].as_u64().unwrap() as usize;
        let mut line = format!("{before}{after}");
        line.replace_range(column("start")..column("end"), edit["newText"].as_str().unwrap());
        format!("{line} {}", item["detail"].as_str().unwrap_or("")).trim_end().to_owned()
    };
    list["items"].as_array().into_iter().flatten().map(completed).collect()
}

fn rename(client: &mut Client, path: &str, before: &str, new: &str) {
    let mut params = client.after(path, before);
    params["newName"] = json!(new);
    let edit = client.request("textDocument/rename", params);
    client.apply(&edit);
}

#[test]
fn typing_in_a_heading_breaks_a_link_in_another_file_and_a_quick_fix_mends_it() {
    let mut client = start();
    client.expect("README.md", &[]);
    client.replace("docs/starter.md", "Flour", "Flours");
    let found = client.expect("README.md", &["missing-fragment"]);
    assert!(client.covered("README.md", &found[0]["range"]).ends_with("flour"));
    let actions = ask(&mut client, "codeAction", "README.md", "#flo");
    client.apply(&actions[0]["edit"]);
    assert!(client.text("README.md").contains("[flour]: docs/starter.md#flours\n"));
    client.expect("README.md", &[]);
}

#[test]
fn a_misspelt_label_is_marked_and_mended() {
    let mut client = start();
    client.replace("README.md", "[rye][flour]", "[rye][fluor]");
    client.expect("README.md", &["undefined-reference"]);
    let actions = ask(&mut client, "codeAction", "README.md", "[flu");
    client.apply(&actions[0]["edit"]);
    assert!(client.text("README.md").contains("[rye][flour]"));
}

#[test]
fn paths_complete_with_titles_and_keep_spaces_in_angle_brackets() {
    assert_eq!(
        complete("[x](docs/$0"),
        ["[x](docs/README.md Baking", "[x](docs/starter.md The starter", "[x](docs/two%20words.md"]
    );
    assert_eq!(complete("[x](<docs/two w$0as here.md>)")[2], "[x](<docs/two words.md>)");
    assert!(complete("[x]: $0").contains(&"[x]: docs/ Baking".to_owned()));
    assert_eq!(complete("<img src=\"img/$0\">"), ["<img src=\"img/crumb.png\">"]);
    assert_eq!(complete("`[x](docs/$0`"), [""; 0]);
}

#[test]
fn headings_complete_in_a_page_and_in_a_folders_readme() {
    assert_eq!(complete("[x](docs#o$0ld)"), ["[x](docs#baking) Baking", "[x](docs#oven) Oven"]);
    assert_eq!(complete("[x](#$0"), ["[x](#bread Bread", "[x](#see-storage See storage"]);
    let offered = complete("[x](docs/starter.md#$0");
    assert_eq!(offered[2], "[x](docs/starter.md#feeding-it Feeding it");
    assert_eq!(offered.len(), 5, "{offered:?}");
}

#[test]
fn labels_complete_with_their_urls() {
    assert_eq!(
        complete("[x][f$0oo] y"),
        ["[x][flour] y docs/starter.md#flour", "[x][a mill] y https://example.com/"]
    );
    assert_eq!(complete("[x][$0 and [y]")[0], "[x][flour and [y] docs/starter.md#flour");
    assert_eq!(complete("- [$0"), [""; 0]);
}

#[test]
fn hover_and_definition_work_from_a_links_text_a_reference_and_a_label() {
    let mut client = start();
    for (before, target) in [
        ("[Fee", "docs/starter.md: Feeding *it*"),
        ("docs#ov", "docs/README.md: Oven"),
        ("[ry", "docs/starter.md: Flour"),
        ("\n[flo", "docs/starter.md: Flour"),
        ("See [sto", "docs/starter.md: Storage"),
        ("from [a m", "README.md: https://example.com/"),
    ] {
        let found = ask(&mut client, "definition", "README.md", before);
        assert_eq!(show(&client, &found), target);
    }
    let hover = ask(&mut client, "hover", "README.md", "[ry");
    assert_eq!(hover["contents"]["value"], "**The starter**\n\n§ Flour\n\nWorks: docs/starter.md");
    assert_eq!(client.covered("README.md", &hover["range"]), "[rye][flour]");
    assert!(ask(&mut client, "definition", "README.md", "[Pic").is_null());
    assert_eq!(ask(&mut client, "hover", "README.md", "[Pic")["contents"]["value"], "Works: img");
}

#[test]
fn references_come_from_markdown_and_html_and_a_link_outranks_its_heading() {
    let mut client = start();
    let mut after = |path, before| {
        let params = client.after(path, before);
        references(&mut client, params)
    };
    let to_feeding =
        ["README.md: docs/starter.md#feeding-it", "shop.html: docs/starter.md#feeding-it"];
    assert_eq!(after("docs/starter.md", "## Fee"), to_feeding);
    assert_eq!(after("README.md", "[Fee"), to_feeding);
    assert_eq!(after("README.md", "[ry"), ["README.md: docs/starter.md#flour"]);
    assert_eq!(after("README.md", "See [sto"), ["README.md: docs/starter.md#storage"]);
    assert_eq!(after("README.md", "## Se"), ["docs/README.md: ../README.md#see-storage"]);
}

#[test]
fn each_code_lens_lists_the_links_that_it_counts() {
    let mut client = Client::start(
        "//- /a.md\n[One](b.md)\n===\n## [Two](b.md)\n//- /b.md\n[1](a.md#one) [2](a.md#two) [3](a.md#TWO)",
    );
    let lenses = ask(&mut client, "codeLens", "a.md", "");
    let mut listed = Vec::new();
    for lens in lenses.as_array().unwrap() {
        let mut params = client.after("a.md", "");
        params["position"] = lens["command"]["arguments"][1].clone();
        let title = lens["command"]["title"].as_str().unwrap();
        listed.push((title, references(&mut client, params).len()));
    }
    let expected = [
        ("3 links from 1 page", 3),
        ("#one: 1 link from other pages", 1),
        ("#two: 2 links from other pages", 2),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn headings_are_symbols_and_are_found_by_their_words() {
    let mut client = start();
    let symbols = ask(&mut client, "documentSymbol", "docs/starter.md", "");
    let names: Vec<_> = symbols.as_array().unwrap().iter().map(|symbol| &symbol["name"]).collect();
    assert_eq!(names[..3], ["#the-starter", "#flour", "#feeding-it"]);
    assert_eq!(names.len(), 5, "{names:?}");
    let found = client.request("workspace/symbol", json!({"query": "Feeding it"}));
    assert_eq!(show(&client, &found[0]["location"]), "docs/starter.md: Feeding *it*");
}

#[test]
fn a_heading_is_renamed_as_it_is_written() {
    let mut client = start();
    let prepared = ask(&mut client, "prepareRename", "docs/starter.md", "Flour\n#");
    assert_eq!(prepared["placeholder"], "Feeding *it*");
    rename(&mut client, "docs/starter.md", "## Fee", "#1 `meal`");
    assert!(client.text("docs/starter.md").contains("\n## #1 `meal`\n"));
    assert!(client.text("README.md").contains("(docs/starter.md#1-meal)"));
    assert!(client.text("shop.html").contains("starter.md#1-meal"));
}

#[test]
fn a_heading_is_renamed_from_a_fragment_but_not_from_a_path_or_a_label() {
    let mut client = start();
    for before in ["(docs/sta", "[rye][flo"] {
        assert!(ask(&mut client, "prepareRename", "README.md", before).is_null());
    }
    assert_eq!(ask(&mut client, "prepareRename", "README.md", "docs#o")["placeholder"], "oven");
    rename(&mut client, "README.md", "docs#o", "hot-oven");
    assert!(client.text("docs/README.md").contains("## Hot oven\n"));
    assert!(client.text("README.md").contains("(docs#hot-oven)"));
}

#[test]
fn an_id_in_a_heading_is_renamed_by_itself() {
    let mut client = start();
    rename(&mut client, "docs/starter.md", "id=\"fr", "cold");
    assert!(client.text("docs/starter.md").contains("## <a id=\"cold\"></a>Storage"));
}

#[test]
fn moving_a_folder_repairs_markdown_and_html() {
    let mut client = start();
    let files = json!([{"oldUri": client.uri("docs"), "newUri": client.uri("book/how to")}]);
    let edit = client.request("workspace/willRenameFiles", json!({"files": files}));
    client.apply(&edit);
    assert!(client.text("README.md").contains("[the oven](book/how%20to#oven)"));
    assert!(client.text("README.md").contains("[flour]: book/how%20to/starter.md#flour"));
    assert!(client.text("docs/README.md").contains("(../../README.md#see-storage)"));
    assert!(client.text("shop.html").contains("book/how%20to/starter.md#feeding-it"));
}
