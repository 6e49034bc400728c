//! Parquet, as different writers lay it out.

use crate::common::Workspace;
use crate::{CLEAN, COUNTED, HEADER, gzip};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FixedLenByteArrayType, Int32Type, Int64Type};
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

const SCHEMA: &str = "message log {
    optional int64 Time (TIMESTAMP(MILLIS, true));
    required binary content (STRING);
    optional group tags (LIST) { repeated group list { optional binary element (STRING); } }
    optional group review { optional binary decision (STRING); }
    optional group done (LIST) { repeated group array { required binary type (STRING); } }
}";
const CONFIGURATION: &str =
    "actions = 'done.type'\ninputs = { content = 'content', decision = 'review.decision' }\nsets.tags = 'tags'";
const ROWS: i64 = 10_000;

struct Review {
    millis: Option<i64>,
    content: String,
    tags: &'static [&'static str],
    decision: Option<&'static str>,
    actions: &'static [&'static str],
}

fn reviews() -> Vec<Review> {
    let lists: [&[&str]; 4] = [&[], &["a"], &["b", "a"], &["c", "a", "b"]];
    let review = |n: i64| Review {
        millis: (n != 6_000).then_some(1_709_251_200_000 + n * 30_000),
        content: format!("content {}", n / 100),
        tags: lists[n as usize % 4],
        decision: (n % 7 > 0).then_some("remove"),
        actions: lists[n as usize % 3],
    };
    (0..ROWS).map(review).collect()
}

/// Each row has its values, and the definition level that it has without any.
fn column<T: DataType>(
    group: &mut SerializedRowGroupWriter<&mut Vec<u8>>,
    rows: impl Iterator<Item = (Vec<T::T>, i16)>,
) {
    let mut writer = group.next_column().unwrap().unwrap();
    let present = writer.typed::<T>().get_descriptor().max_def_level();
    for (values, absent) in rows {
        let definition = if values.is_empty() { vec![absent] } else { vec![present; values.len()] };
        let repetition: Vec<i16> = (0..definition.len()).map(|place| i16::from(place > 0)).collect();
        writer.typed::<T>().write_batch(&values, Some(&definition), Some(&repetition)).unwrap();
    }
    writer.close().unwrap();
}

fn parquet(properties: WriterProperties) -> Vec<u8> {
    let texts = |texts: &[&str]| texts.iter().map(|&text| ByteArray::from(text)).collect::<Vec<_>>();
    let mut bytes = Vec::new();
    let mut file =
        SerializedFileWriter::new(&mut bytes, parse_message_type(SCHEMA).unwrap().into(), properties.into()).unwrap();
    for rows in reviews().chunks(9_000) {
        let mut group = file.next_row_group().unwrap();
        column::<Int64Type>(&mut group, rows.iter().map(|it| (it.millis.into_iter().collect(), 0)));
        column::<ByteArrayType>(&mut group, rows.iter().map(|it| (texts(&[&it.content]), 0)));
        column::<ByteArrayType>(
            &mut group,
            rows.iter().zip([0, 1, 2].into_iter().cycle()).map(|(it, null)| (texts(it.tags), null)),
        );
        column::<ByteArrayType>(&mut group, rows.iter().map(|it| (texts(it.decision.as_slice()), 1)));
        column::<ByteArrayType>(&mut group, rows.iter().map(|it| (texts(it.actions), 1)));
        group.close().unwrap();
    }
    file.close().unwrap();
    bytes
}

#[test]
fn it_gives_what_the_same_rows_give_as_csv() {
    let line = |it: Review| {
        let (time, decision) = (it.millis.unwrap_or(0), it.decision.unwrap_or_default());
        format!("{time},{},{},{decision},{}\n", it.content, it.tags.join("|"), it.actions.join("|"))
    };
    let csv = Workspace::with_log(HEADER.to_owned() + &reviews().into_iter().map(line).collect::<String>());
    csv.ingest(&["log"]);
    assert_eq!(csv.cases(), ROWS as u64 - 1);

    let usual = WriterProperties::builder;
    for (name, file) in [
        ("Snappy", parquet(usual().set_compression(Compression::SNAPPY).build())),
        ("no dictionary, inside gzip", gzip(parquet(usual().set_dictionary_enabled(false).build()))),
        (
            "a dictionary that is given up",
            parquet(usual().set_dictionary_page_size_limit(700).set_data_page_row_count_limit(500).build()),
        ),
        (
            "version 2",
            parquet(
                usual()
                    .set_writer_version(WriterVersion::PARQUET_2_0)
                    .set_compression(Compression::ZSTD(Default::default()))
                    .build(),
            ),
        ),
    ] {
        let workspace = Workspace::with_log(file);
        workspace.configure(CONFIGURATION);
        workspace.try_ingest(&["log"]).assert_refused(0, &["log, row 6001: `time` is empty"]);
        assert_eq!(workspace.counted(), csv.counted(), "{name}");
    }
}

#[test]
fn a_number_is_read_as_its_type_says() {
    let schema = "message log {
        required int32 time (INTEGER(32, false));
        required int32 content (UINT_32);
        repeated int64 tags (INTEGER(64, false));
        required fixed_len_byte_array(2) decision (FLOAT16);
        required int32 actions (INTEGER(32, true));
        required int32 count (UINT_32);
    }";
    let mut bytes = Vec::new();
    let schema = parse_message_type(schema).unwrap().into();
    let mut file = SerializedFileWriter::new(&mut bytes, schema, Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let one = |number: u32| [(vec![number as i32], 0)].into_iter();
    column::<Int32Type>(&mut group, one(1_709_251_200));
    column::<Int32Type>(&mut group, one(u32::MAX));
    column::<Int64Type>(&mut group, [(vec![-1, 7], 0)].into_iter());
    column::<FixedLenByteArrayType>(&mut group, [(vec![vec![0x00, 0xBE].into()], 0)].into_iter());
    column::<Int32Type>(&mut group, one(u32::MAX));
    column::<Int32Type>(&mut group, one(3_000_000_000));
    group.close().unwrap();
    file.close().unwrap();
    let workspace = Workspace::with_log(bytes);
    workspace.ingest(&["log"]);
    assert_eq!(workspace.counted(), ["2024-03-01 3000000000 4294967295 [18446744073709551615, 7] -1.5 => [-1]"]);
}

#[test]
fn a_path_leads_through_a_map() {
    let schema = "message log {
        required int64 time;
        optional group review (MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }
    }";
    let mut bytes = Vec::new();
    let schema = parse_message_type(schema).unwrap().into();
    let mut file = SerializedFileWriter::new(&mut bytes, schema, Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    column::<Int64Type>(&mut group, std::iter::repeat_n((vec![1_709_251_200], 0), 3));
    // {note: null, decision: ban, action: banned}, no map, and {action: warned, decision: warn}
    for (texts, definition) in
        [("note decision action action decision", [2, 2, 2, 0, 2, 2]), ("ban banned warned warn", [2, 3, 3, 0, 3, 3])]
    {
        let mut writer = group.next_column().unwrap().unwrap();
        let texts = Vec::from_iter(texts.split(' ').map(ByteArray::from));
        writer.typed::<ByteArrayType>().write_batch(&texts, Some(&definition), Some(&[0, 1, 1, 0, 0, 1])).unwrap();
        writer.close().unwrap();
    }
    group.close().unwrap();
    file.close().unwrap();
    let workspace = Workspace::with_log(bytes);
    assert!(workspace.run(&["flows", "init", "log", "--dry-run"]).stdout.contains("decision = \"review.decision\""));
    workspace.configure("actions = 'review.action'\ninputs.decision = 'review.decision'");
    workspace.ingest(&["log"]);
    assert_eq!(
        workspace.counted(),
        ["2024-03-01 1 \"\" => []", "2024-03-01 1 ban => [banned]", "2024-03-01 1 warn => [warned]"]
    );
}

#[test]
fn a_delta_table_whose_early_commits_are_gone_is_read_from_its_checkpoint() {
    let schema = "message checkpoint {
        optional group add { required binary path (STRING); required int64 size; }
        optional group remove { required binary path (STRING); }
    }";
    // Each action is a file that is added, or one that is removed.
    let checkpoint = |actions: &[(bool, &str)]| {
        let mut bytes = Vec::new();
        let schema = parse_message_type(schema).unwrap().into();
        let mut file = SerializedFileWriter::new(&mut bytes, schema, Default::default()).unwrap();
        let mut group = file.next_row_group().unwrap();
        let paths = |wanted| actions.iter().map(move |it| (Vec::from_iter((it.0 == wanted).then(|| it.1.into())), 0));
        column::<ByteArrayType>(&mut group, paths(true));
        column::<Int64Type>(&mut group, actions.iter().map(|it| (Vec::from_iter(it.0.then_some(1)), 0)));
        column::<ByteArrayType>(&mut group, paths(false));
        group.close().unwrap();
        file.close().unwrap();
        bytes
    };
    let workspace = Workspace::new();
    for (name, row) in ["first", "second", "third"].into_iter().zip(CLEAN.lines().skip(1)) {
        workspace.write(&format!("table/{name}"), [HEADER, row].concat());
    }
    for name in ["removed-before", "removed-after"] {
        workspace.write(&format!("table/{name}"), CLEAN.replace("photo", name));
    }
    let log = |version: u8, kind: &str, bytes: Vec<u8>| {
        workspace.write(&format!("table/_delta_log/{version:020}.{kind}"), bytes)
    };
    log(5, "checkpoint.parquet", checkpoint(&[(true, "removed-before")]));
    log(10, "checkpoint.0000000001.0000000002.parquet", checkpoint(&[(true, "first"), (false, "removed-before")]));
    log(10, "checkpoint.0000000002.0000000002.parquet", checkpoint(&[(true, "second"), (true, "removed-after")]));
    log(10, "json", br#"{"add": {"path": "second"}}"#.into());
    log(12, "json", br#"{"add": {"path": "third"}}"#.into());
    workspace.try_ingest(&["table"]).assert_refused(2, &["lacks some commits"]);
    log(11, "json", br#"{"remove": {"path": "removed-after"}}"#.into());
    workspace.ingest(&["table"]);
    assert_eq!(workspace.counted(), COUNTED);
}
